/** Unwraps a public window. It lies above {@code org.mpj.rma}, and the engine of windows below. */
package org.mpj.internal.rma.access;
