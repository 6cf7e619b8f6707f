package org.mpj.internal.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class JvmProfileTest {
    private final JvmProfile profile = new JvmProfile(null);
    private final int send = profile.numberOf(new Site(Site.Kind.CALL, "send", "A.java:1"));

    private Map<String, Cost> costs() {
        return profile.snapshot().rows().stream()
                .collect(Collectors.toMap(row -> row.site().name(), RankProfile.Row::cost));
    }

    private Runnable region(String name) {
        return profile.thread().regions.open(profile.sites.numberOfRegion(name));
    }

    private void send(long bytes) {
        ThreadProfile thread = profile.thread();
        Counters outer = thread.enter(send);
        thread.addBytes(bytes);
        thread.exit(outer);
    }

    /** Returns once the clock has moved, and so some time has passed. */
    private static void tick() {
        long start = System.nanoTime();
        while (System.nanoTime() == start) {
            Thread.onSpinWait();
        }
    }

    @Test
    void aCallWithinAnotherKeepsItsOwnBytes() {
        ThreadProfile thread = profile.thread();
        Counters outer = thread.enter(profile.numberOf(new Site(Site.Kind.CALL, "exchange", "A.java:2")));
        thread.addBytes(1);
        send(10);
        thread.addBytes(100);
        thread.exit(outer);

        assertThat(costs().get("exchange")).extracting(Cost::calls, Cost::bytes).containsExactly(1L, 101L);
        assertThat(costs().get("send").bytes()).isEqualTo(10);
    }

    @Test
    void idlingIsWaitingUnlessALongMessageIsUnderWay() {
        ThreadProfile thread = profile.thread();
        for (boolean inTransfer : new boolean[] {true, false}) {
            Counters outer = thread.enter(send);
            thread.idle(inTransfer);
            tick();
            thread.idle(inTransfer);
            thread.busy();
            thread.exit(outer);

            assertThat(costs().get("send").waitNanos() == 0).isEqualTo(inTransfer);
        }
    }

    @Test
    void aCallThatIsNotTimedStillHasItsWaitMeasuredAndALongOneIsTimed() {
        ThreadProfile thread = profile.thread();
        thread.countersOf(send).untimedCalls = 5;

        Counters outer = thread.enter(send);
        thread.idle(false);
        tick();
        assertThat(costs().get("send").waitNanos()).as("while it waits").isPositive();
        thread.idle(false);
        thread.busy();
        thread.exit(outer);
        assertThat(costs().get("send").waitNanos()).isPositive();
        assertThat(costs().get("send").moveNanos()).isZero();

        outer = thread.enter(send);
        thread.addBytes(1 << 20);
        tick();
        thread.exit(outer);
        assertThat(costs().get("send").moveNanos()).isPositive();
        assertThat(costs().get("send")).extracting(Cost::calls, Cost::bytes).containsExactly(2L, 1L << 20);

        for (int i = 0; i < 10_000; i++) {
            send(8);
            assertThat(thread.countersOf(send).untimedCalls).isZero();
        }
    }

    @Test
    void aRecursiveRegionCountsItsBytesOnce() {
        Runnable outer = region("solve");
        Runnable inner = region("solve");
        send(8);
        inner.run();
        outer.run();

        assertThat(costs().get("solve")).extracting(Cost::calls, Cost::bytes).containsExactly(2L, 8L);
    }

    @Test
    void anyThreadClosesARegionAndThoseWithinItOnce() throws InterruptedException {
        Runnable outer = region("outer");
        Runnable inner = region("inner");
        send(8);
        Thread closer = new Thread(outer);
        closer.start();
        closer.join();
        Runnable later = region("later");
        inner.run();
        outer.run();
        send(1);
        later.run();

        assertThat(costs().get("outer").bytes()).isEqualTo(8);
        assertThat(costs().get("inner").bytes()).isEqualTo(8);
        assertThat(costs().get("later").bytes()).isEqualTo(1);
    }

    @Test
    void namesAndDepthAreBounded() {
        for (int step = 0; step < 3 * Sites.MAX_REGIONS; step++) {
            region("step " + step + " ".repeat(1000)).run();
        }
        for (int depth = 0; depth < 2 * Regions.MAX_DEPTH; depth++) {
            region("never closed");
        }

        assertThat(costs()).hasSize(Sites.MAX_REGIONS + 1);
        assertThat(costs().keySet()).allMatch(name -> name.length() <= Sites.MAX_NAME_CHARS);
        assertThat(costs().values().stream().mapToLong(Cost::calls).sum())
                .isEqualTo(3 * Sites.MAX_REGIONS + Regions.MAX_DEPTH);
    }

    @Test
    void threadsThatHaveEndedStillCount() throws InterruptedException {
        for (int i = 0; i < 300; i++) {
            Thread thread = new Thread(() -> send(2));
            thread.start();
            thread.join();
        }

        assertThat(costs().get("send")).extracting(Cost::calls, Cost::bytes).containsExactly(300L, 600L);
    }
}
