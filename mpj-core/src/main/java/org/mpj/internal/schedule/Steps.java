package org.mpj.internal.schedule;

import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * What an algorithm writes one rank's schedule with.
 *
 * <p>Steps come in rounds, which {@link #await()} ends. The steps of a round start in order and run side by side, so
 * none may read what a receive of the same round writes. A step may overwrite what an earlier one of its round sends.
 * Messages between two ranks pair up in the order of their steps, and must have the same length on both sides.
 */
public final class Steps {

    final Draft draft;

    private final int rank;
    private final int size;
    private final int[] hosts;
    /** From the ranks of this view to those of the communicator. */
    private final IntUnaryOperator actual;

    /** The {@link Step#digest} of the messages to each rank of this view, and of those from it. */
    private final IntUnaryOperator sentDigest;

    private final IntUnaryOperator receivedDigest;

    Steps(Draft draft, int rank, int[] hosts) {
        this(draft, rank, hosts.length, hosts, IntUnaryOperator.identity(), peer -> 0, peer -> 0);
    }

    private Steps(
            Draft draft,
            int rank,
            int size,
            int[] hosts,
            IntUnaryOperator actual,
            IntUnaryOperator sentDigest,
            IntUnaryOperator receivedDigest) {
        this.draft = draft;
        this.rank = rank;
        this.size = size;
        this.hosts = hosts;
        this.actual = actual;
        this.sentDigest = sentDigest;
        this.receivedDigest = receivedDigest;
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    /** A number that the ranks on one host share. */
    public int host(int member) {
        return hosts[actual.applyAsInt(member)];
    }

    /** A view for some of the ranks, in which they are numbered from 0. {@code myIndex} is this rank's number there. */
    public Steps among(int count, int myIndex, IntUnaryOperator member) {
        return new Steps(
                draft,
                myIndex,
                count,
                hosts,
                actual.compose(member),
                sentDigest.compose(member),
                receivedDigest.compose(member));
    }

    /** A view for messages that carry several blocks: a rank fails if one comes from a rank that has other sizes than these. */
    public Steps checking(long[] blockBytes) {
        int digest = digest(blockBytes);
        return new Steps(draft, rank, size, hosts, actual, peer -> digest, peer -> digest);
    }

    /** As {@link #checking(long[])}, with the sizes of the blocks in the messages to each peer, and in those from it. */
    public Steps checking(IntFunction<long[]> sent, IntFunction<long[]> received) {
        return new Steps(
                draft,
                rank,
                size,
                hosts,
                actual,
                peer -> digest(sent.apply(peer)),
                peer -> digest(received.apply(peer)));
    }

    private static int digest(long[] blockBytes) {
        long hash = 0;
        for (long bytes : blockBytes) {
            hash = (hash + bytes + 1) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> Integer.SIZE;
        }
        return (int) hash;
    }

    /** A view in which the root is rank 0, and the others follow in a ring. */
    public Steps rootedAt(int root) {
        return among(size, Math.floorMod(rank - root, size), member -> (member + root) % size);
    }

    /** It must not be written, unless it is also (a part of) the output. */
    public Span input() {
        return draft.input;
    }

    public Span output() {
        return draft.output;
    }

    /** More memory, for this run only. */
    public Span scratch(long bytes) {
        return draft.scratch(bytes);
    }

    /** Numbers to send. Ask before asking for any scratch memory. */
    public Span constants(long... numbers) {
        return draft.constants(numbers);
    }

    public void send(int peer, Span source) {
        add(Step.Action.SEND, peer, source, Span.EMPTY);
    }

    public void receive(int peer, Span target) {
        add(Step.Action.RECEIVE, peer, Span.EMPTY, target);
    }

    /** Receives and reduces: {@code result = message op mine}. The result may be {@code mine} itself. */
    public void receiveLeft(int peer, Span mine, Span result) {
        add(Step.Action.RECEIVE_LEFT, peer, mine, sameLength(mine, result));
    }

    /** Receives and reduces: {@code result = mine op message}. The result may be {@code mine} itself. */
    public void receiveRight(int peer, Span mine, Span result) {
        add(Step.Action.RECEIVE_RIGHT, peer, mine, sameLength(mine, result));
    }

    /** Receives and reduces, with the lower rank's data on the left. */
    public void receiveInRankOrder(int peer, Span mine, Span result) {
        if (peer < rank) {
            receiveLeft(peer, mine, result);
        } else {
            receiveRight(peer, mine, result);
        }
    }

    /** Does nothing if both are the same bytes. */
    public void copy(Span source, Span target) {
        if (!source.isSameAs(sameLength(source, target))) {
            draft.add(new Step(Step.Action.COPY, 0, source, target, 0));
        }
    }

    /** Ends a round. */
    public void await() {
        draft.endRound();
    }

    /**
     * Ends the schedule with steps that can be written only when some numbers have been received. The scratch memory of
     * the steps so far is gone by then. A rank that fails before it has the numbers tells the peers that it would have for ones.
     */
    public void thenPlan(Span numbers, BiConsumer<long[], Steps> rest) {
        draft.endWith(new Schedule.Sequel(numbers, received -> {
            Steps steps = new Steps(new Draft(draft.call), rank, size, hosts, actual, sentDigest, receivedDigest);
            rest.accept(received, steps);
            return steps.draft.finish();
        }));
    }

    private void add(Step.Action action, int peer, Span source, Span target) {
        int member = actual.applyAsInt(Objects.checkIndex(peer, size));
        int digest = (action.sends() ? sentDigest : receivedDigest).applyAsInt(peer);
        draft.add(new Step(action, member, source, target, digest));
    }

    private static Span sameLength(Span model, Span span) {
        if (model.bytes() != span.bytes()) {
            throw new IllegalStateException("a step pairs " + model.bytes() + " bytes with " + span.bytes());
        }
        return span;
    }
}
