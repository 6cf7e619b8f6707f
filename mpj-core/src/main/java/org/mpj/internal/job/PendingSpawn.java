package org.mpj.internal.job;

import java.util.concurrent.CompletableFuture;

/**
 * A spawned world on its way. Until one of its ranks has met the parents, a failure in it is the spawn's and not the job's.
 *
 * @param outcome completes with nothing when they have met. If the spawn fails or is abandoned, it completes when no rank is
 *     left, with the cause if that is known
 * @param abandon ends the ranks, unless they have met the parents
 */
public record PendingSpawn(CompletableFuture<String> outcome, Runnable abandon) {}
