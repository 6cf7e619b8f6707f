/**
 * What a transport implements, and what the engine gives it. <b>Provisional:</b> this package may change in any release.
 *
 * <p>A {@link org.mpj.spi.Transport} moves frames between two processes, in order, and knows nothing of tags or
 * communicators. It has no thread of its own: whichever thread holds the engine's progress lock calls it, so it needs
 * no locking either.
 */
package org.mpj.spi;
