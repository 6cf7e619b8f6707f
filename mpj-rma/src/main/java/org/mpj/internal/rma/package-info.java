/**
 * The engine of windows.
 *
 * <p>{@code WindowState} has {@code AccessArguments} turn a call into an {@code MemoryAccess}. If this rank reaches the target's memory, that
 * {@code WindowPart} applies the access. Otherwise a {@code Requester} sends it, and the target's {@code Responder} applies it to its own
 * part. The commonest calls on shared memory go straight to a {@code MappedPart}.
 */
package org.mpj.internal.rma;
