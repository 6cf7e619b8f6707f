package org.mpj.internal.schedule;

import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What an algorithm writes one rank's schedule with.
 *
 * <p>Steps come in rounds, which {@link #await()} ends. The steps of a round start in order and run side by side, so none may read
 * what a receive of the same round writes. A step may overwrite the very span that an earlier one of its round sends, but no part
 * of one. Messages between two ranks pair up in the order of their steps, and must have the same length on both sides.
 */
public final class Steps {
    private final ScheduleBuilder builder;
    private final int rank;
    private final int[] hosts;

    /** For each rank of this view, its rank in the communicator. Null if they are the same. */
    private final @Nullable IntUnaryOperator actual;

    private final int size;

    /** The {@link Step#digest} of all messages. */
    private final Size digest;

    private final boolean optional;

    Steps(ScheduleBuilder builder, int rank, int[] hosts) {
        this(builder, rank, hosts.length, hosts, null, Size.ZERO, false);
    }

    private Steps(
            ScheduleBuilder builder,
            int rank,
            int size,
            int[] hosts,
            @Nullable IntUnaryOperator actual,
            Size digest,
            boolean optional) {
        this.builder = builder;
        this.rank = rank;
        this.size = size;
        this.hosts = hosts;
        this.actual = actual;
        this.digest = digest;
        this.optional = optional;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    /** A number that the ranks on one host share. */
    public int host(int member) {
        return hosts[actual(member)];
    }

    /** Whether the call's reduction may combine the ranks in any order. */
    public boolean isCommutative() {
        return builder.call.commutative;
    }

    /** Lets an algorithm depend on the counts. Calls that give another answer get a schedule of their own. */
    public boolean isAtMost(Size bytes, long limit) {
        return builder.isAtMost(bytes, Size.of(limit));
    }

    /** A view for some of the ranks, in which they are numbered from 0. {@code myIndex} is this rank's number there. */
    public Steps among(int count, int myIndex, IntUnaryOperator member) {
        return new Steps(
                builder, myIndex, count, hosts, actual == null ? member : actual.compose(member), digest, optional);
    }

    /** A view in which the root is rank 0, and the others follow in a ring. */
    public Steps rootedAt(int root) {
        return among(size, Math.floorMod(rank - root, size), member -> (member + root) % size);
    }

    /** A view for messages that carry several blocks: a rank fails if one comes from a rank that has other sizes than these. */
    public Steps checking(List<Size> blockBytes) {
        Size all = Size.ZERO;
        for (Size bytes : blockBytes) {
            all = all.apply(Size.Operator.DIGEST, bytes);
        }
        return new Steps(builder, rank, size, hosts, actual, all, optional);
    }

    /** A view whose messages are left out in the calls in which they are empty. */
    public Steps unlessEmpty() {
        return new Steps(builder, rank, size, hosts, actual, digest, true);
    }

    /** It must not be written, unless it is also (a part of) the output. */
    public Span input() {
        return builder.input;
    }

    public Span output() {
        return builder.output;
    }

    /** More memory, for this run only. */
    public Span scratch(Size bytes) {
        return builder.scratch(bytes);
    }

    /**
     * Memory for {@code count} longs, in which ranks tell each other sizes. It starts with this rank's own. After {@link #resize()},
     * {@link Size#number} stands for what it holds. A schedule has one such span at most.
     */
    public Span numbers(List<Size> own, int count) {
        return builder.numbers(own, count);
    }

    /**
     * Ends a round, and makes the {@link #numbers} that have been received count. No earlier step may use scratch memory. A rank
     * that fails before this takes each number to be 1, when it works out which later messages to send its fault in place of.
     */
    public void resize() {
        await();
        builder.add(Step.Action.RESIZE, 0, Span.EMPTY, Span.EMPTY, Size.ZERO, false);
    }

    public void send(int peer, Span source) {
        add(Step.Action.SEND, peer, source, Span.EMPTY);
    }

    public void receive(int peer, Span target) {
        add(Step.Action.RECEIVE, peer, Span.EMPTY, target);
    }

    /** Receives and reduces: {@code result = message op mine}. The result may be {@code mine} itself. */
    public void receiveLeft(int peer, Span mine, Span result) {
        add(Step.Action.RECEIVE_LEFT, peer, mine, result);
    }

    /** Receives and reduces, with the lower rank's data on the left. */
    public void receiveInRankOrder(int peer, Span mine, Span result) {
        add(peer < rank ? Step.Action.RECEIVE_LEFT : Step.Action.RECEIVE_RIGHT, peer, mine, result);
    }

    /** Does nothing if both are the same bytes. */
    public void copy(Span source, Span target) {
        if (!source.startsWith(target) && !target.isEmpty()) {
            builder.add(Step.Action.COPY, 0, source, target, Size.ZERO, true);
        }
    }

    /** Ends a round. */
    public void await() {
        builder.endRound();
    }

    private void add(Step.Action action, int peer, Span source, Span target) {
        if (!optional || !source.isEmpty() || !target.isEmpty()) {
            builder.add(action, actual(Objects.checkIndex(peer, size)), source, target, digest, optional);
        }
    }

    private int actual(int member) {
        return actual == null ? member : actual.applyAsInt(member);
    }
}
