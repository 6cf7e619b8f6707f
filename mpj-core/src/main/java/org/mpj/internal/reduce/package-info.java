/** The arithmetic of reductions. */
package org.mpj.internal.reduce;
