/** The transport between ranks that are threads of one JVM. */
package org.mpj.internal.inmemory;
