package org.mpj.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mpj.suite.WindowSamples.read;

import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.mpj.Buf;
import org.mpj.Comm;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.Request;
import org.mpj.TypeMismatchException;
import org.mpj.rma.Window;

/** A call with bad arguments says what is wrong, changes nothing, and leaves the window usable. */
class WindowMistakesTest {
    private interface Calls {
        void make(Window<int[]> window, int target);
    }

    /** Makes the calls on a part of four ints: the caller's own, one in shared memory, and one on another host. */
    private static void onEveryTarget(Calls calls) {
        Route.MIXED.run(3, comm -> {
            try (Window<int[]> window = Window.allocate(comm, Datatype.INT, 4)) {
                for (int target = 0; target < 3; target++) {
                    // The first call to a target opens the short way to it.
                    window.getInt(target, 0);
                    calls.make(window, target);
                    assertThat(read(window, target, 4)).containsOnly(0);
                }
            }
        });
    }

    private static void assertRefused(Class<? extends Throwable> type, ThrowingCallable call, String... words) {
        assertThatThrownBy(call).isInstanceOf(type).hasMessageContainingAll(words);
    }

    @SuppressWarnings("unchecked")
    private static <T> T unchecked(Object value, Class<? super T> unused) {
        return (T) value;
    }

    @Test
    void anOffsetOutsideThePart() {
        onEveryTarget((window, target) -> {
            for (long offset : new long[] {-1, 4, 1L << 32, 1L << 62, (1L << 62) + 1, Long.MAX_VALUE, Long.MIN_VALUE}) {
                Buf<int[]> one = Samples.of(1);
                List<ThrowingCallable> calls = List.of(
                        () -> window.put(one, target, offset),
                        () -> window.iput(one, target, offset),
                        () -> window.get(one, target, offset),
                        () -> window.accumulate(one, target, offset, Op.SUM),
                        () -> window.getAndAccumulate(one, one, target, offset, Op.MAX),
                        () -> window.getAndAdd(1, target, offset),
                        () -> window.compareAndExchange(0, 1, target, offset),
                        () -> window.compareAndExchange(one, one, one, target, offset),
                        () -> window.putInt(1, target, offset),
                        () -> window.getInt(target, offset));
                calls.forEach(call -> assertRefused(
                        IndexOutOfBoundsException.class,
                        call,
                        "\"world.window\"",
                        "element " + offset + ", but rank " + target + " has 4"));
            }
        });
    }

    @Test
    void aCallThatEndsOutsideThePart() {
        onEveryTarget((window, target) -> {
            Class<IndexOutOfBoundsException> outside = IndexOutOfBoundsException.class;
            Buf<int[]> two = Samples.of(1, 2);
            assertRefused(outside, () -> window.put(two, target, 3), "from 3 to 4");
            assertRefused(outside, () -> window.put(two, target, 0, Datatype.INT.vector(2, 1, 4)), "from 0 to 4");
            assertRefused(outside, () -> window.put(two, target, 1, Datatype.INT.vector(2, 1, -2)), "from -1 to 1");
            assertRefused(outside, () -> window.put(Samples.of(), target, 5), "has 4");
            assertRefused(
                    outside,
                    () -> window.put(Samples.of(1, 2, 3, 4), target, 0, Datatype.INT.resized(0, 1L << 62)),
                    "layout");
        });
    }

    @Test
    void anEndThatOverflowsIsNotShownAsNegative() {
        onEveryTarget((window, target) -> assertThatThrownBy(() -> window.put(Samples.of(1, 2), target, Long.MAX_VALUE))
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageNotContaining(Long.toString(Long.MIN_VALUE)));
    }

    @Test
    void aRankThatDoesNotExist() {
        onEveryTarget((window, target) -> {
            for (int rank : new int[] {3, Comm.ANY_SOURCE, Integer.MIN_VALUE}) {
                List<ThrowingCallable> calls = List.of(
                        () -> window.put(Samples.of(1), rank, 0),
                        () -> window.getInt(rank, 0),
                        () -> window.flush(rank),
                        () -> window.lock(rank),
                        () -> window.count(rank),
                        () -> window.isShared(rank),
                        () -> window.expose(rank),
                        () -> window.access(rank));
                calls.forEach(call -> assertRefused(IllegalArgumentException.class, call, "\"world.window\""));
            }
            assertRefused(IllegalArgumentException.class, () -> window.expose(target, target), "named twice");
        });
    }

    @Test
    void typesThatDoNotMatch() {
        onEveryTarget((window, target) -> {
            Class<TypeMismatchException> mismatch = TypeMismatchException.class;
            Buf<int[]> floats = unchecked(Buf.of(new float[] {1}), Buf.class);
            Datatype<int[]> floatLayout = unchecked(Datatype.FLOAT, Datatype.class);
            Buf<int[]> one = Samples.of(1);
            Buf<int[]> two = Samples.of(1, 2);
            assertRefused(mismatch, () -> window.put(floats, target, 0), "1 float", "1 int");
            assertRefused(mismatch, () -> window.accumulate(floats, target, 0, Op.SUM), "1 float", "1 int");
            assertRefused(mismatch, () -> window.put(floats, target, 0, floatLayout), "the window holds ints");
            assertRefused(mismatch, () -> window.putFloat(1, target, 0), "putFloat", "the window's element");
            assertRefused(mismatch, () -> window.getLong(target, 0), "getLong", "the window's element");
            assertRefused(mismatch, () -> window.put(one, target, 0, Datatype.INT.contiguous(2)), "no whole number");
            assertRefused(mismatch, () -> window.put(two, target, 0, Datatype.INT.hvector(2, 1, 6)), "no whole ints");
            assertRefused(mismatch, () -> window.getAndAccumulate(two, one, target, 0, Op.SUM), "2 ints", "1 int");
            assertRefused(mismatch, () -> window.compareAndExchange(two, one, one, target, 0), "the expected value");
        });
    }

    @Test
    void operandsAndOperationsThatATargetCannotApply() {
        onEveryTarget((window, target) -> {
            Class<IllegalArgumentException> bad = IllegalArgumentException.class;
            Buf<int[]> two = Samples.of(1, 2);
            Buf<int[]> readOnly = Buf.of(IntBuffer.allocate(2).asReadOnlyBuffer());
            assertRefused(bad, () -> window.accumulate(two, target, 0, Op.ofInt(Integer::sum)), "built-in");
            assertRefused(bad, () -> window.accumulate(Samples.of(-1), target, 0, Op.MINLOC), "MINLOC");
            assertRefused(bad, () -> window.getAndAdd(1L << 31, target, 0), "2147483648");
            assertRefused(bad, () -> window.compareAndExchange(1L << 32, 1, target, 0), "4294967296");
            assertRefused(bad, () -> window.compareAndExchange(two, two, two, target, 0), "one basic value");
            assertRefused(ReadOnlyBufferException.class, () -> window.get(readOnly, target, 0), "read-only");
            assertRefused(
                    ReadOnlyBufferException.class,
                    () -> window.getAndAccumulate(two, readOnly, target, 0, Op.SUM),
                    "read-only");
            assertRefused(NullPointerException.class, () -> window.accumulate(two, target, 0, null), "op");
            assertRefused(IllegalStateException.class, () -> window.attach(two, 0), "not dynamic");
        });
    }

    /** One item of the second layout is sound, and the library remembers that. Two are not. */
    @Test
    void aLayoutThatRepeatsAnElement() {
        onEveryTarget((window, target) -> {
            Class<IllegalArgumentException> bad = IllegalArgumentException.class;
            Datatype<int[]> same = Datatype.INT.indexed(new int[] {1, 1}, new int[] {2, 2});
            assertRefused(bad, () -> window.put(Samples.of(1, 2), target, 0, same), "twice");
            assertRefused(bad, () -> window.accumulate(Samples.of(1, 2), target, 0, Op.SUM, same), "twice");
            Datatype<int[]> sliding = Datatype.INT.contiguous(2).resized(0, 4);
            window.accumulate(Samples.of(0, 0), target, 0, Op.SUM, sliding);
            assertRefused(bad, () -> window.put(Samples.of(1, 2, 3, 4), target, 0, sliding), "twice");
        });
    }

    @Test
    void badArgumentsOfOneRankInOpeningThrowOnAll() {
        Route.MIXED.run(3, comm -> {
            Class<IllegalArgumentException> bad = IllegalArgumentException.class;
            boolean odd = comm.rank() == 1;
            Buf<int[]> four = Buf.of(new int[4]);
            assertRefused(bad, () -> Window.allocate(comm, Datatype.INT, odd ? -1 : 1), "at rank 1", "-1");
            assertRefused(bad, () -> Window.allocate(comm, Datatype.INT, odd ? Long.MAX_VALUE : 1), "at rank 1");
            assertRefused(bad, () -> Window.allocate(comm, odd ? null : Datatype.INT, 1), "at rank 1, element is null");
            assertRefused(bad, () -> Window.over(comm, odd ? null : four), "at rank 1, mine is null");
            assertRefused(bad, () -> Window.over(comm, odd ? four.select(3, 0, 1) : four), "at rank 1", "selection");
            for (Datatype<int[]> element : List.of(
                    Datatype.INT.contiguous(0),
                    Datatype.INT.resized(0, 0),
                    Datatype.INT.resized(0, 6),
                    Datatype.INT.vector(2, 1, -1))) {
                assertRefused(bad, () -> Window.dynamic(comm, odd ? element : Datatype.INT), "at rank 1", "element");
            }
            Datatype<?> type = odd ? Datatype.FLOAT : Datatype.INT;
            assertRefused(TypeMismatchException.class, () -> Window.allocate(comm, type, 1), "has another");
            assertRefused(
                    TypeMismatchException.class,
                    () -> (odd ? Opening.OVER : Opening.ALLOCATE).open(comm, Datatype.INT, 1),
                    "in another way");
            Window.allocate(comm, Datatype.INT, 1).close();
        });
    }

    @Test
    void elementsThatDifferOnlyInTheirGapsDoNotMatch() {
        Wire.MEMORY.world().run(2, comm -> {
            Datatype<int[]> element = Datatype.INT.indexed(new int[] {1, 1, 1}, new int[] {0, 1 + comm.rank(), 3});
            assertRefused(TypeMismatchException.class, () -> Window.allocate(comm, element, 1), "has another");
        });
    }

    @Test
    void attachingAndDetachingBadly() {
        Wire.MEMORY.world().run(1, comm -> {
            try (Window<int[]> window = Window.dynamic(comm, Datatype.INT)) {
                Class<IllegalArgumentException> bad = IllegalArgumentException.class;
                Buf<int[]> four = Buf.of(new int[4]);
                window.attach(four, 10);
                for (long offset : new long[] {7, 10, 13}) {
                    assertRefused(bad, () -> window.attach(four, offset), "overlap");
                }
                for (long offset : new long[] {-1, window.count(0) - 3, Long.MAX_VALUE}) {
                    assertRefused(bad, () -> window.attach(four, offset), "the offset is " + offset);
                }
                assertRefused(bad, () -> window.attach(four.asAll(Datatype.INT.contiguous(2)), 0), "items");
                assertRefused(bad, () -> window.detach(11), "no buffer is attached at 11");
                assertRefused(IllegalStateException.class, window::local, "dynamic");
                window.attach(four, window.count(0) - 4);
                window.putInt(1, 0, window.count(0) - 1);
                window.detach(10);
                window.attach(four, 7);
                assertThat(window.getInt(0, 10)).isEqualTo(1);
            }
        });
    }

    @EveryRoute
    void aCallOutsideTheAttachedBuffersFailsAtTheOrigin(Route route) {
        route.run(2, comm -> {
            try (Window<int[]> window = Opening.DYNAMIC.open(comm, Datatype.INT, 4)) {
                Class<IndexOutOfBoundsException> bad = IndexOutOfBoundsException.class;
                int peer = 1 - comm.rank();
                for (int target : new int[] {comm.rank(), peer}) {
                    assertRefused(
                            bad, () -> window.put(Samples.of(1, 2), target, 3), "no attached buffer", "from 3 to 4");
                    assertRefused(
                            bad, () -> window.put(Buf.of(Samples.ints(300_000, 1)), target, 0), "no attached buffer");
                    assertRefused(bad, () -> window.getAndAdd(1, target, 9), "no attached buffer");
                }
                assertRefused(bad, window.iget(Samples.of(0), peer, 9)::await, "no attached buffer");
                window.flush();

                window.iput(Samples.of(1), peer, 9);
                assertRefused(bad, window::flush, "iput", "no attached buffer");
                window.iput(Samples.of(1), peer, 9);
                assertRefused(bad, window::fence, "iput", "no attached buffer");
                assertThat(read(window, peer, 4)).containsOnly(0);
                window.iput(Samples.of(1), peer, 9);
                assertRefused(bad, window::close, "iput", "no attached buffer");
            }
        });
    }

    /** Its first piece lies within the buffer. */
    @Test
    void aLongPutThatOverrunsAnAttachedBufferChangesNothing() {
        int count = 300_000;
        Wire.MEMORY.world().run(2, comm -> {
            try (Window<int[]> window = Opening.DYNAMIC.open(comm, Datatype.INT, count)) {
                int peer = 1 - comm.rank();
                assertRefused(
                        IndexOutOfBoundsException.class,
                        () -> window.put(Buf.of(Samples.ints(count + 1, 1)), peer, 0),
                        "no attached buffer");
                Samples.assertSame(read(window, peer, count), new int[count]);
            }
        });
    }

    @Test
    void aFlushThrowsForJustTheFailuresThatTheProgramHasNotSeen() {
        Wire.MEMORY.world().run(2, comm -> {
            try (Window<int[]> window = Window.dynamic(comm, Datatype.INT)) {
                int peer = 1 - comm.rank();
                Class<IndexOutOfBoundsException> bad = IndexOutOfBoundsException.class;
                Request seen = window.iput(Buf.of(new int[100_000]), peer, 0);
                window.iput(Samples.of(1), peer, 50);
                assertRefused(bad, () -> window.getInt(peer, 0), "from 0 to 0"); // by now both have failed
                assertRefused(bad, seen::await, "from 0 to 99999");
                assertRefused(bad, window::flush, "from 50 to 50");

                assertThatThrownBy(window.iput(Samples.of(1), peer, 0).toFuture()::join)
                        .hasCauseInstanceOf(bad);
                window.flush();
            }
        });
    }
}
