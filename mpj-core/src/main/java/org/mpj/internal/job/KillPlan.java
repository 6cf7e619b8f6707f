package org.mpj.internal.job;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * The deaths that a test has planned for the first world of an {@link InProcessJob}. A <em>step</em> is the beginning of a call or a wait,
 * or the sending or receiving of a message. A rank counts its steps from when it tolerates failures. Safe from any thread.
 */
public final class KillPlan {
    /** In place of a rank: one that the seed chooses. */
    public static final int ANY_RANK = -1;

    public static final KillPlan NONE = new KillPlan(0, List.of(), rank -> 0, 0);

    /** @param fraction of the rank's steps, after which it dies */
    private record Kill(int rank, double fraction, boolean chosenBySeed) {}

    private final List<Kill> kills = new ArrayList<>();

    /** The ranks that no kill names, in the order in which the seed chooses them. */
    private final List<Integer> unharmed = new ArrayList<>();

    private final IntToLongFunction within;
    private final long[] stepsTaken;

    /**
     * Plans the deaths of some ranks. A rank that is named twice dies again once it has been replaced. With no victim, it only counts steps.
     *
     * @param within for a rank, the number of its first steps among which the seed chooses
     */
    public KillPlan(int ranks, List<Integer> victims, IntToLongFunction within, long seed) {
        this.within = within;
        this.stepsTaken = new long[ranks];
        SplittableRandom random = new SplittableRandom(seed);
        IntStream.range(0, ranks).filter(rank -> !victims.contains(rank)).forEach(unharmed::add);
        Collections.shuffle(unharmed, new Random(random.nextLong()));
        for (int victim : victims) {
            kills.add(new Kill(
                    victim == ANY_RANK ? unharmed.remove(0) : victim, random.nextDouble(), victim == ANY_RANK));
        }
    }

    boolean countsSteps() {
        return stepsTaken.length > 0;
    }

    public synchronized long stepsTaken(int rank) {
        return stepsTaken[rank];
    }

    /** Notes that a rank has taken so many steps, and says whether it dies now. One that is leaving has no later chance. */
    synchronized boolean takeIfDue(int rank, long steps, boolean leaving) {
        stepsTaken[rank] = steps;
        Optional<Kill> next = kills.stream().filter(kill -> kill.rank == rank).findFirst();
        return next.isPresent()
                && (leaving || steps > next.get().fraction * within.applyAsLong(rank))
                && kills.remove(next.get());
    }

    /** If the seed has chosen a rank that the job cannot do without, another dies in its place. */
    synchronized void spare(int rank) {
        for (Kill kill : List.copyOf(kills)) {
            if (kill.rank == rank && kill.chosenBySeed) {
                kills.remove(kill);
                if (!unharmed.isEmpty()) {
                    kills.add(new Kill(unharmed.remove(0), kill.fraction, true));
                }
            }
        }
    }
}
