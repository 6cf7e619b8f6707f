package org.mpj.internal.rma;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Op;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.Problems;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.report.CallLocation;

/**
 * In strict mode, finds two ranks that put to the same bytes between two fences, with nothing that could order them.
 *
 * <p>Put A can be ordered before put B only if A's rank makes a call after A that could send the news, and B's rank makes a
 * call before B that could receive it. Puts under locks, or with a message between them, pass that test. So no correct program
 * is reported.
 */
final class PutLog {
    /** The ranges of one rank between two fences that are checked. */
    private static final int MOST_RANGES = 100_000;

    /** A range travels as its start, its end, its flags and the index of its put. */
    private static final int FIELDS = 4;

    private static final int MAY_PRECEDE = 1;
    private static final int MAY_FOLLOW = 2;

    /** @param signalling {@link CallCounter#signalling} just after the put; or -1 if the put may itself be a signal */
    private record Put(
            int target, long address, Layout layout, long signalling, boolean mayFollow, CallLocation site) {}

    private record Range(int origin, long start, long end, int flags, int put) {}

    /** The puts between two fences, and the count of signalling calls at the second. */
    record Phase(List<Put> puts, long signalling) {}

    private final Communicator own;
    private final CommState comm;
    private final CallCounter calls;
    private final long extentBytes;

    // Guarded by the progress lock.
    private List<Put> puts = new ArrayList<>();
    private long learningAtFence;

    PutLog(Communicator own, CallCounter calls, long extentBytes) {
        this.own = own;
        this.comm = Handles.state(own);
        this.calls = calls;
        this.extentBytes = extentBytes;
    }

    /**
     * An open request may bring news with no further call. So if there is one, every put of the phase may follow another
     * rank's.
     */
    void beginPhase() {
        comm.runLocked(() -> learningAtFence = comm.owner.mayHaveOpenRequests() ? -1 : calls.learning);
    }

    /** Called under the progress lock. A put that {@code releases} may itself be the flag that another rank waits for. */
    void add(int target, MemoryAccess access, boolean releases) {
        if (puts.size() < MOST_RANGES) {
            puts.add(new Put(
                    target,
                    access.address(),
                    access.layout(),
                    releases ? -1 : calls.signalling,
                    calls.learning != learningAtFence,
                    CallLocation.here()));
        }
    }

    Phase endPhase() {
        return comm.locked(() -> {
            Phase phase = new Phase(puts, calls.signalling);
            puts = new ArrayList<>();
            return phase;
        });
    }

    /** Collective. Throws on all ranks if there is a conflict, and begins the next phase either way. */
    void check(Phase phase) {
        try {
            requireNoConflict(phase);
        } finally {
            beginPhase();
        }
    }

    private void requireNoConflict(Phase phase) {
        Blocks<long[]> received = own.alltoallv(rangesByTarget(phase));
        List<Range> ranges = new ArrayList<>();
        long[] all = received.array();
        for (int origin = 0; origin < own.size(); origin++) {
            int start = (int) received.offset(origin);
            for (int i = start; i < start + received.count(origin); i += FIELDS) {
                ranges.add(new Range(origin, all[i], all[i + 1], (int) all[i + 2], (int) all[i + 3]));
            }
        }
        List<Range> conflict = findConflict(ranges);
        int target = own.allreduce(conflict.isEmpty() ? own.size() : own.rank(), Op.MIN);
        if (target < own.size()) {
            throw comm.failure("fence", describe(phase, target, conflict));
        }
    }

    private Blocks<long[]> rangesByTarget(Phase phase) {
        List<LongStream.Builder> byTarget =
                Stream.generate(LongStream::builder).limit(own.size()).toList();
        int[] room = {MOST_RANGES};
        for (int index = 0; index < phase.puts.size() && room[0] > 0; index++) {
            Put put = phase.puts.get(index);
            int number = index;
            int flags = (put.signalling < phase.signalling ? MAY_PRECEDE : 0) | (put.mayFollow ? MAY_FOLLOW : 0);
            put.layout.forEachStretch(0, put.layout.size(), (start, bytes, stride, count) -> {
                for (long i = 0; i < count && room[0]-- > 0; i++) {
                    long low = put.address + start + i * stride;
                    byTarget.get(put.target)
                            .add(low)
                            .add(low + bytes)
                            .add(flags)
                            .add(number);
                }
            });
        }
        return Blocks.of(byTarget.stream()
                .map(numbers -> Buf.of(numbers.build().toArray()))
                .toList());
    }

    /** Two ranges that conflict, of which the second starts no earlier; or none. */
    private static List<Range> findConflict(List<Range> ranges) {
        ranges.sort(Comparator.comparingLong(Range::start));
        List<Range> open = new ArrayList<>();
        for (Range next : ranges) {
            open.removeIf(range -> range.end <= next.start || (isAlike(range, next) && range.end <= next.end));
            for (Range range : open) {
                if (range.origin != next.origin && !mayPrecede(range, next) && !mayPrecede(next, range)) {
                    return List.of(range, next);
                }
            }
            if (open.stream().noneMatch(range -> isAlike(range, next))) {
                open.add(next);
            }
        }
        return List.of();
    }

    private static boolean isAlike(Range one, Range other) {
        return one.origin == other.origin && one.flags == other.flags;
    }

    private static boolean mayPrecede(Range first, Range second) {
        return (first.flags & MAY_PRECEDE) != 0 && (second.flags & MAY_FOLLOW) != 0;
    }

    /** Collective. Only the target knows the conflict, and only the origins know their lines. */
    private String describe(Phase phase, int target, List<Range> conflict) {
        long[] facts = new long[5];
        if (own.rank() == target) {
            Range first = conflict.get(0);
            Range second = conflict.get(1);
            facts = new long[] {first.origin, first.put, second.origin, second.put, second.start};
        }
        own.bcast(Buf.of(facts), target);
        return "strict mode finds conflicting puts: " + describePut(phase, (int) facts[0], (int) facts[1]) + " and "
                + describePut(phase, (int) facts[2], (int) facts[3]) + " have both written element "
                + facts[4] / extentBytes
                + " of rank " + target + " since the last fence, in no order";
    }

    private String describePut(Phase phase, int origin, int put) {
        return requireNonNull(Problems.firstProblem(
                comm,
                origin == own.rank()
                        ? "rank " + origin + phase.puts.get(put).site.at()
                        : null));
    }
}
