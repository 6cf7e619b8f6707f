/** Passes connections between ranks that have no route to each other, for {@code mpjrun --relay}. */
package org.mpj.runtime.relay;
