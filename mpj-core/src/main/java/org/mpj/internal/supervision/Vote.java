package org.mpj.internal.supervision;

import java.util.List;

/**
 * What one member brings to an agreement.
 *
 * @param rank in the communicator
 * @param acknowledged the ranks whose failure it has acknowledged
 */
public record Vote(int rank, long value, List<Integer> acknowledged) {}
