package org.mpj.internal.p2p;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.ScratchPool;
import org.mpj.internal.messaging.Messenger;
import org.mpj.internal.messaging.Peer;
import org.mpj.internal.messaging.PeerListener;
import org.mpj.internal.progress.Fault;

/** A rank's contexts, and what they share. The low half of a context's id is its index in a table; the high half counts that index's uses. */
public final class Contexts implements PeerListener {
    private static final long NEXT_USE = 1L << Integer.SIZE;

    /** How many closed contexts are remembered, so that a message that comes late can still be checked. */
    private static final int CLOSED_KEPT = 64;

    /** So many contexts get the ids 0, 1, 2 and so on, even if earlier ones are closed. Collectives find shared memory by those. */
    public static final int DISTINCT_IDS = 32;

    public final Messenger messenger;
    public final SendBacklog sendBacklog;
    public final ScratchPool scratchPool = new ScratchPool();

    /** The last such fault that a call of this rank has thrown for. */
    public volatile @Nullable Fault lastDeathOrRevocation;

    /** The memory that the messages of ranks that are leaving take up here. See {@link UnexpectedMessage#fetchFrom}. */
    long fetchedBytes;

    final SpareMessages spareMessages = new SpareMessages(this);

    private final ArrayDeque<Context> closed = new ArrayDeque<>();
    private final ArrayDeque<Long> freeIds = new ArrayDeque<>();
    private @Nullable Context[] table = new Context[4];
    private int indexesUsed;

    public Contexts(Messenger messenger) {
        this.messenger = messenger;
        this.sendBacklog = new SendBacklog(messenger);
        MessageFrames handler = new MessageFrames(this, messenger);
        messenger.setHandler(MessageFrames.EAGER, handler);
        messenger.setHandler(MessageFrames.LONG_EAGER, handler);
        messenger.setHandler(MessageFrames.RTS, handler);
        messenger.addListener(this);
    }

    /** The first has the id 0, on every rank. */
    public Context create() {
        long id = freeIds.isEmpty() || indexesUsed < DISTINCT_IDS ? indexesUsed++ : freeIds.pop();
        if (indexesUsed > table.length) {
            table = Arrays.copyOf(table, 2 * table.length);
        }
        Context context = new Context(this, id);
        table[(int) id] = context;
        return context;
    }

    /** Null if the context has been closed. */
    public @Nullable Context find(long id) {
        int index = (int) id;
        Context context = index >= 0 && index < table.length ? table[index] : null;
        return context != null && context.id() == id ? context : null;
    }

    /** As {@link #find}, but also one that was closed lately. */
    @Nullable
    Context findEvenIfClosed(long id) {
        Context open = find(id);
        return open != null
                ? open
                : closed.stream()
                        .filter(context -> context.id() == id)
                        .findFirst()
                        .orElse(null);
    }

    /** Returns false if it has been removed before. */
    boolean remove(Context context) {
        if (find(context.id()) != context) {
            return false;
        }
        table[(int) context.id()] = null;
        if (context.monitor != null || context.discardCause() != null) {
            closed.addFirst(context);
            if (closed.size() > CLOSED_KEPT) {
                closed.removeLast();
            }
        }
        if (context.id() + NEXT_USE > 0) {
            freeIds.push(context.id() + NEXT_USE);
        }
        return true;
    }

    /** A copy. */
    public List<Context> all() {
        List<Context> all = new ArrayList<>();
        for (Context context : table) {
            if (context != null) {
                all.add(context);
            }
        }
        return all;
    }

    @Override
    public void peerGone(Peer peer, Fault why) {
        for (Context context : all()) {
            context.failPosted(peer, why);
        }
    }

    @Override
    public void peerLeavesUrgently(Peer peer) {
        for (Context context : all()) {
            context.fetchFrom(peer);
        }
    }

    @Override
    public void selfEnded(Fault why) {
        for (Context context : all()) {
            context.failPosted(null, why);
            context.discardUnexpected();
        }
    }
}
