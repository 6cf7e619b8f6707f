package org.mpj.topology;

import org.mpj.Comm;

/**
 * A rank's two partners when data moves along an axis. Either may be {@link Comm#PROC_NULL}.
 *
 * @param source the rank to receive from
 * @param dest the rank to send to
 */
public record Shift(int source, int dest) {}
