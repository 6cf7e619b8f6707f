package org.mpj.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A look for a message that no receive has matched. */
public final class Probe implements Goal {
    private final Context context;
    private final int source;
    private final int tag;
    private @Nullable Arrival found;
    private boolean givenUp;

    public Probe(Context context, int source, int tag) {
        this.context = context;
        this.source = source;
        this.tag = tag;
    }

    @Override
    public boolean reached() {
        found = context.matcher(tag).findArrival(source, tag);
        return found != null || fault() != null;
    }

    /** What the last call of {@link #reached()} found. */
    public @Nullable Arrival found() {
        return found;
    }

    /** Why no message will come. */
    public @Nullable Fault fault() {
        if (context.engine.ended != null) {
            return context.engine.ended;
        }
        return givenUp ? Context.EVERYONE_GONE : context.watch(source);
    }

    /** Takes the message out of the queue, for {@link Receive#start(Arrival)}. */
    public void reserve() {
        context.reserve(requireNonNull(found));
    }

    @Override
    public boolean deserted() {
        return source == Context.ANY_SOURCE && context.deserted();
    }

    @Override
    public void giveUp() {
        givenUp = true;
    }

    @Override
    public List<Need> needs() {
        return List.of(Need.message(context, Need.SOURCE, source, tag));
    }
}
