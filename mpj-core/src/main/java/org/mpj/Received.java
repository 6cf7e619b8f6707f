package org.mpj;

/**
 * An object and where it came from.
 *
 * @param <T> the type of the object
 * @param value the object; null if the source is {@link Comm#PROC_NULL}
 * @param source the sender's rank
 * @param tag the message's tag
 */
public record Received<T>(T value, int source, int tag) {}
