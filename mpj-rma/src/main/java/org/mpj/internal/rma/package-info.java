/**
 * The engine of windows. A <em>part</em> is one rank's memory in a window. A rank <em>reaches</em> a part if it can load and
 * store there itself: its own, and those that its host shares.
 *
 * <p>{@code WindowState} has {@code AccessArguments} turn a call into a {@code MemoryAccess}. If this rank reaches the target's
 * part, that {@code WindowPart} applies the access. Otherwise a {@code Requester} sends it, and the target's {@code Responder}
 * applies it to its own part. The commonest calls on shared memory go straight to a {@code MappedPart}.
 */
package org.mpj.internal.rma;
