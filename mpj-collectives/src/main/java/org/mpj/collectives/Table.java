package org.mpj.collectives;

import static org.mpj.collectives.Algorithm.ALLTOALL;
import static org.mpj.collectives.Algorithm.BINOMIAL;
import static org.mpj.collectives.Algorithm.BRUCK;
import static org.mpj.collectives.Algorithm.DIRECT;
import static org.mpj.collectives.Algorithm.DISSEMINATION;
import static org.mpj.collectives.Algorithm.DOUBLING;
import static org.mpj.collectives.Algorithm.HALVING;
import static org.mpj.collectives.Algorithm.NBX;
import static org.mpj.collectives.Algorithm.PAIRS;
import static org.mpj.collectives.Algorithm.RING;
import static org.mpj.collectives.Algorithm.SCATTER_ALLGATHER;
import static org.mpj.collectives.Algorithm.TWO_LEVEL;

import java.util.EnumSet;
import java.util.Set;
import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Size;
import org.mpj.internal.schedule.Steps;
import org.mpj.spi.Settings;

/**
 * Which algorithm serves which call. It looks only at values that all ranks share, so all choose alike. In each method
 * the first row that fits wins.
 */
final class Table {
    private static final int KIB = 1024;
    private static final int MANY_RANKS = 8;
    private static final int MOST_RANKS_FOR_DENSE_EXCHANGE = 64;

    private final Choice barrier;
    private final Choice bcast;
    private final Choice gather;
    private final Choice scatter;
    private final Choice allgather;
    private final Choice alltoall;
    private final Choice alltoallv;
    private final Choice exchange;
    private final Choice reduce;
    private final Choice allreduce;
    private final Choice reduceScatter;

    private final long bcastShort;
    private final long gatherShort;
    private final long scatterShort;
    private final long allgatherShort;
    private final long alltoallShort;
    private final long reduceShort;
    private final long allreduceShort;
    private final long ringBlock;

    /** Whether to choose as if all ranks were on one host. */
    private final boolean flat;

    /** The largest block that goes between hosts through their leaders. */
    final long relayBlock;

    Table(Settings settings) {
        barrier = new Choice(settings, "barrier", DISSEMINATION, TWO_LEVEL);
        bcast = new Choice(settings, "bcast", BINOMIAL, SCATTER_ALLGATHER, TWO_LEVEL);
        gather = new Choice(settings, "gather", BINOMIAL, DIRECT);
        scatter = new Choice(settings, "scatter", BINOMIAL, DIRECT);
        allgather = new Choice(settings, "allgather", DOUBLING, BRUCK, RING, TWO_LEVEL);
        alltoall = new Choice(settings, "alltoall", BRUCK, PAIRS, TWO_LEVEL);
        alltoallv = new Choice(settings, "alltoallv", PAIRS, TWO_LEVEL);
        exchange = new Choice(settings, "exchange", ALLTOALL, NBX);
        reduce = new Choice(settings, "reduce", BINOMIAL, HALVING);
        allreduce = new Choice(settings, "allreduce", DOUBLING, HALVING, RING, TWO_LEVEL);
        reduceScatter = new Choice(settings, "reduceScatter", HALVING, RING);

        bcastShort = threshold(settings, "bcast.short", 12 * KIB);
        gatherShort = threshold(settings, "gather.short", 32 * KIB);
        scatterShort = threshold(settings, "scatter.short", 32 * KIB);
        allgatherShort = threshold(settings, "allgather.short", 512 * KIB);
        alltoallShort = threshold(settings, "alltoall.short", 256);
        reduceShort = threshold(settings, "reduce.short", 64 * KIB);
        allreduceShort = threshold(settings, "allreduce.short", 4 * KIB);
        flat = settings.flag(Choice.PREFIX + "flat", false);
        ringBlock = threshold(settings, "ring.block", 64 * KIB);
        relayBlock = threshold(settings, "relay.block", 4 * KIB);
    }

    private static long threshold(Settings settings, String name, long defaultBytes) {
        return settings.number(Choice.PREFIX + name, defaultBytes, Long.MAX_VALUE);
    }

    /** It answers only for the collectives that the engine can run through shared memory. */
    boolean isForced(Collective collective) {
        return (collective == Collective.BARRIER ? barrier : collective == Collective.ALLGATHER ? allgather : allreduce)
                .isForced();
    }

    Algorithm barrier(Hosts hosts) {
        return barrier.or(hasTwoLevels(hosts) ? TWO_LEVEL : DISSEMINATION, unfit(hosts, true));
    }

    Algorithm bcast(Hosts hosts, Size bytes) {
        Algorithm usual;
        if (hasTwoLevels(hosts)) usual = TWO_LEVEL;
        else if (hosts.ranks() < MANY_RANKS || hosts.isAtMost(bytes, bcastShort)) usual = BINOMIAL;
        else usual = SCATTER_ALLGATHER;
        return bcast.or(usual, unfit(hosts, true));
    }

    Algorithm gather(Steps steps, Size blockBytes) {
        return gather.or(steps.isAtMost(blockBytes, gatherShort) ? BINOMIAL : DIRECT, Set.of());
    }

    Algorithm scatter(Steps steps, Size blockBytes) {
        return scatter.or(steps.isAtMost(blockBytes, scatterShort) ? BINOMIAL : DIRECT, Set.of());
    }

    Algorithm allgather(Hosts hosts, Size totalBytes) {
        Set<Algorithm> unfit = unfit(hosts, true);
        if (!isPowerOfTwo(hosts.ranks())) {
            unfit.add(DOUBLING);
        }
        Algorithm usual;
        if (hasTwoLevels(hosts)) usual = TWO_LEVEL;
        else if (!hosts.isAtMost(totalBytes, allgatherShort)) usual = RING;
        else if (isPowerOfTwo(hosts.ranks())) usual = DOUBLING;
        else usual = BRUCK;
        return allgather.or(usual, unfit);
    }

    Algorithm alltoall(Hosts hosts, Size blockBytes) {
        Algorithm usual;
        if (hasTwoLevels(hosts) && hosts.isAtMost(blockBytes, relayBlock)) usual = TWO_LEVEL;
        else if (hosts.ranks() >= MANY_RANKS && hosts.isAtMost(blockBytes, alltoallShort)) usual = BRUCK;
        else usual = PAIRS;
        return alltoall.or(usual, unfit(hosts, true));
    }

    Algorithm alltoallv(Hosts hosts) {
        return alltoallv.or(hasTwoLevels(hosts) ? TWO_LEVEL : PAIRS, unfit(hosts, true));
    }

    Algorithm exchange(int ranks) {
        return exchange.or(ranks <= MOST_RANKS_FOR_DENSE_EXCHANGE ? ALLTOALL : NBX, Set.of());
    }

    Algorithm reduce(Steps steps, Size bytes) {
        return reduce.or(steps.size() <= 2 || steps.isAtMost(bytes, reduceShort) ? BINOMIAL : HALVING, Set.of());
    }

    Algorithm allreduce(Hosts hosts, Size bytes, boolean commutative) {
        Set<Algorithm> unfit = unfit(hosts, commutative);
        Algorithm usual;
        if (!unfit.contains(TWO_LEVEL)) usual = TWO_LEVEL;
        else if (hosts.isAtMost(bytes, allreduceShort)) usual = DOUBLING;
        else if (commutative && suitsRing(hosts, bytes)) usual = RING;
        else usual = HALVING;
        return allreduce.or(usual, unfit);
    }

    Algorithm reduceScatter(Hosts hosts, Size bytes, boolean commutative) {
        Algorithm usual = commutative && suitsRing(hosts, bytes) ? RING : HALVING;
        return reduceScatter.or(usual, unfit(hosts, commutative));
    }

    private boolean hasTwoLevels(Hosts hosts) {
        return !flat && hosts.hasTwoLevels();
    }

    /** Off powers of two, halving moves the whole vector once more, which a ring does not. */
    private boolean suitsRing(Hosts hosts, Size bytes) {
        return !isPowerOfTwo(hosts.ranks()) && !hosts.isAtMost(bytes.dividedBy(Size.of(hosts.ranks())), ringBlock);
    }

    /** The algorithms that have no second level to use, or would combine the ranks out of order. */
    private Set<Algorithm> unfit(Hosts hosts, boolean commutative) {
        Set<Algorithm> unfit = EnumSet.noneOf(Algorithm.class);
        if (!hasTwoLevels(hosts) || !(commutative || hosts.areInRankOrder())) {
            unfit.add(TWO_LEVEL);
        }
        if (!commutative) {
            unfit.add(RING);
        }
        return unfit;
    }

    private static boolean isPowerOfTwo(int ranks) {
        return Integer.bitCount(ranks) == 1;
    }
}
