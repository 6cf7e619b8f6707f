package org.mpj.tcp;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Contact;

/**
 * Finds an address at which a peer answers. The most promising has a head start, and then all are called at once. The
 * first to prove that it is the peer wins, and its connection can become the {@link Sentinel}.
 */
final class Search {
    private static final long HEAD_START_NANOS = 250_000_000;

    private final Call.Caller caller;
    private final Contact peer;
    private final long startNanos = System.nanoTime();
    private final List<Call> calls = new ArrayList<>();
    private final ArrayDeque<InetSocketAddress> untried = new ArrayDeque<>();
    private @Nullable String hopeless;

    Search(Call.Caller caller, Contact peer) {
        this.caller = caller;
        this.peer = peer;
        try {
            untried.addAll(caller.network().candidates(Addresses.of(peer)));
            callNext();
        } catch (IOException e) {
            hopeless = e.getMessage();
        }
    }

    private void callNext() {
        calls.add(new Call(caller, peer, untried.remove(), Call.WATCH));
    }

    /** Whether {@link #advance()} or {@link #failure()} has something new. */
    boolean hasNews() {
        return calls.stream().anyMatch(Call::isProven) || calls.stream().allMatch(Call::isOver);
    }

    /** Returns the winner, if there is one. The search is then over. */
    @Nullable
    Call advance() {
        for (Call call : calls) {
            call.checkDeadline();
            if (call.isProven()) {
                calls.remove(call);
                hangUp();
                return call;
            }
        }
        while (!untried.isEmpty() && (calls.get(0).isOver() || System.nanoTime() - startNanos > HEAD_START_NANOS)) {
            callNext();
        }
        return null;
    }

    /** What was tried, once nothing is left to try; or null. */
    @Nullable
    String failure() {
        if (hopeless != null || !untried.isEmpty() || calls.stream().anyMatch(call -> call.failure() == null)) {
            return hopeless;
        }
        return "tried " + calls.stream().map(Call::failure).collect(Collectors.joining(", "));
    }

    void hangUp() {
        calls.forEach(Call::hangUp);
    }

    boolean wasRefused() {
        return calls.stream().anyMatch(Call::wasRefused);
    }
}
