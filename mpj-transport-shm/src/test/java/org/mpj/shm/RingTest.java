package org.mpj.shm;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The two ends of one ring, on one thread. */
class RingTest {
    private static final int BODY_BYTES = 16 << 10;
    private static final int SLOTS = 64;
    private static final int LONGEST_INLINE = 56;
    private static final byte[] HELLO = {1, 2, 3};

    private final ArrayDeque<byte[]> inFlight = new ArrayDeque<>();
    private final SplittableRandom contents = new SplittableRandom(1);
    private RingWriter writer;
    private RingReader reader;
    private int wakeUps;

    RingTest() {
        open(BODY_BYTES);
    }

    private void open(int bodyBytes) {
        ByteBuffer memory = ByteBuffer.allocateDirect(Ring.bytes(bodyBytes));
        writer = new RingWriter(memory.duplicate(), bodyBytes, HELLO);
        reader = new RingReader(memory.duplicate(), bodyBytes, 0);
        inFlight.clear();
    }

    @Test
    void aNewRingHoldsOnlyItsHello() {
        assertThat(reader.hello()).isEqualTo(ByteBuffer.wrap(HELLO));
        assertThat(reader.peek()).isZero();
        assertThat(reader.readyToSleep()).isTrue();
        assertThat(reader.writerHasEnded()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"16, 24, 4", "64, 84, 8", "256, 324, 32", "1024, 1092, 128", "4096, 4164, 128"})
    void theBodiesDecideTheSizesOfTheRingAndOfAFragment(int bodyKiB, int ringKiB, int fragmentKiB) {
        open(bodyKiB << 10);
        assertThat(Ring.bytes(bodyKiB << 10)).isEqualTo(ringKiB << 10);
        assertThat(writer.maxFrameBytes()).isEqualTo((fragmentKiB << 10) + 64);
    }

    /** It also shows that a ring whose frames have all been read has room for the longest, though the head lags. */
    @Test
    void everyLengthArrivesWhole() {
        for (int length = 1; length <= writer.maxFrameBytes(); length++) {
            assertThat(write(length)).isTrue();
            readAll();
            assertThat(write(writer.maxFrameBytes())).isTrue();
            readAll();
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 64", "56, 64", "256, 64", "257, 51", "1024, 16", "4096, 4", "4160, 3"})
    void aRingIsFullWhenItsSlotsOrItsBodiesAre(int length, int frames) {
        assertThat(fill(length)).isEqualTo(frames);
        readAll();
        assertThat(write(length)).isTrue();
    }

    @Test
    void shortFramesFitWhenTheBodiesAreFull() {
        int longFrames = fill(4096);
        assertThat(write(LONGEST_INLINE + 1)).isFalse();
        assertThat(fill(LONGEST_INLINE)).isEqualTo(SLOTS - longFrames);
        readAll();
    }

    @Test
    void aBodyThatWouldWrapRoundStartsAtTheBeginning() {
        int first = writer.claim(4160).position();
        writer.commit();
        reader.take(reader.peek());
        reader.release();
        assertThat(write(4160)).isTrue();
        assertThat(write(4160)).isTrue();
        assertThat(writer.claim(4160).position()).isEqualTo(first);
        readAll();
    }

    @Test
    void aFrameKeepsItsMemoryUntilItIsReleased() {
        fill(4096);
        reader.take(reader.peek());
        assertThat(write(4096)).isFalse();
        reader.release();
        assertThat(write(4096)).isTrue();
    }

    @Property(seed = "1", tries = 30)
    void anyOrderOfWritesAndReadsKeepsTheFrames(@ForAll long seed) {
        open(BODY_BYTES);
        exchange(seed);
    }

    /** The counters start shortly before the greatest int, and shortly before 0. */
    @ParameterizedTest
    @ValueSource(ints = {Integer.MIN_VALUE, 0})
    void slotNumbersAndBodyPositionsWrapRound(int boundary) {
        // The head that each end remembers must follow, so they move in steps of a quarter of the range.
        for (int start = 1 << 30; ; start += 1 << 30) {
            int cell = start - 4 * SLOTS;
            int bodyPosition = start - 2 * BODY_BYTES;
            for (Ring end : new Ring[] {writer, reader}) {
                end.cell = cell;
                end.bodyPosition = bodyPosition;
            }
            reader.release();
            exchange(start);
            if (start == boundary) {
                break;
            }
        }
        assertThat(reader.cell - boundary).isPositive();
        assertThat(reader.bodyPosition - boundary).isPositive();
    }

    /** The cell and the body hold a frame from the lap before. */
    @ParameterizedTest
    @ValueSource(ints = {8, 256})
    void aHalfWrittenFrameIsNotRead(int length) {
        fill(length);
        readAll();
        ByteBuffer room = writer.claim(length);
        room.putInt(room.position(), -1);
        assertThat(reader.peek()).isZero();
        writer.commit();
        assertThat(reader.peek()).isEqualTo(length);
    }

    @Test
    void theReaderMaySleepOnAHalfWrittenFrameButNotOnAWholeOne() {
        writer.claim(100);
        assertThat(reader.readyToSleep()).isTrue();
        writer.commit();
        assertThat(reader.readyToSleep()).isFalse();
    }

    @Test
    void aWriterThatSleepsForRoomIsWokenOnce() {
        fill(1);
        assertThat(writer.readyToSleep()).isTrue();
        readAll();
        assertThat(wakeUps).isOne();
    }

    @Test
    void aWriterThatWaitsForNoRoomIsNotWoken() {
        write(4096);
        assertThat(writer.readyToSleep()).isTrue();
        readAll();
        assertThat(wakeUps).isZero();
    }

    @Test
    void aWriterDoesNotSleepIfRoomHasComeSinceItsClaim() {
        fill(1);
        readAll();
        assertThat(writer.readyToSleep()).isFalse();
    }

    @Test
    void framesOutlastTheWritersEnd() {
        write(100);
        writer.end();
        assertThat(reader.writerHasEnded()).isTrue();
        readAll();
    }

    private void exchange(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = 0; i < 1000; i++) {
            int length = 1 + random.nextInt(writer.maxFrameBytes() >> random.nextInt(10));
            if (!write(length)) {
                assertThat(inFlight).as("the frames that fill the ring").isNotEmpty();
                for (int left = 1 + random.nextInt(inFlight.size()); left > 0; left--) {
                    read();
                }
            }
        }
        readAll();
    }

    private boolean write(int length) {
        ByteBuffer room = writer.claim(length);
        if (room == null) {
            return false;
        }
        byte[] frame = new byte[length];
        contents.nextBytes(frame);
        room.put(room.position(), frame);
        writer.commit();
        inFlight.add(frame);
        return true;
    }

    private int fill(int length) {
        int frames = 0;
        while (frames <= SLOTS && write(length)) {
            frames++;
        }
        return frames;
    }

    private void read() {
        byte[] expected = inFlight.remove();
        assertThat(reader.peek()).isEqualTo(expected.length);
        int index = reader.take(expected.length);
        assertThat(index % Long.BYTES).as("the frame's misalignment").isZero();
        assertThat(reader.memory.slice(index, expected.length)).isEqualTo(ByteBuffer.wrap(expected));
        wakeUps += reader.release() ? 1 : 0;
    }

    private void readAll() {
        while (!inFlight.isEmpty()) {
            read();
        }
        assertThat(reader.peek()).isZero();
    }
}
