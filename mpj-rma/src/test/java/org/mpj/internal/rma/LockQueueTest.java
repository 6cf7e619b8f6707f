package org.mpj.internal.rma;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Who holds a lock, as entries come and go. */
class LockQueueTest {
    private static final int RANKS = 3;

    private final LockQueue queue = newQueue();

    private static LockQueue newQueue() {
        AtomicityLock guard =
                new AtomicityLock(ByteBuffer.allocateDirect(AtomicityLock.bytes(1)), 1, 0, process -> true);
        return new LockQueue(ByteBuffer.allocateDirect(LockQueue.bytes(RANKS)), guard);
    }

    private static long writer(int serial) {
        return LockQueue.entry(serial, 1, true);
    }

    private static long reader(int serial) {
        return LockQueue.entry(serial, 2, false);
    }

    @Test
    void anEntryKeepsItsRankWhenTheSerialNumberWraps() {
        long entry = LockQueue.entry(-1, Integer.MAX_VALUE, false);
        assertThat(LockQueue.rank(entry)).isEqualTo(Integer.MAX_VALUE);
        assertThat(LockQueue.isExclusive(entry)).isFalse();
    }

    @Test
    void readersShareUpToTheFirstWriter() {
        assertThat(LongStream.of(reader(0), reader(1), writer(2), reader(3), reader(4))
                        .mapToObj(queue::add))
                .containsExactly(true, true, false, false, false);
        assertThat(queue.remove(reader(0), false)).isEmpty();
        assertThat(queue.remove(reader(1), false)).containsExactly(writer(2));
        assertThat(queue.remove(writer(2), false)).containsExactly(reader(3), reader(4));
    }

    @Test
    void aWriterThatGivesUpLetsTheReadersBehindItIn() {
        LongStream.of(reader(0), writer(1), reader(2)).forEach(queue::add);
        assertThat(queue.remove(reader(0), true)).isEmpty();
        assertThat(queue.remove(writer(1), true)).containsExactly(reader(2));
        assertThat(queue.contents().entries()).containsExactly(reader(0), reader(2));
    }

    /** A process that is killed while it removes another entry leaves one twice. */
    @Test
    void bothCopiesOfAnEntryGoTogether() {
        LongStream.of(writer(0), writer(0), writer(1)).forEach(queue::add);
        assertThat(queue.remove(writer(0), false)).containsExactly(writer(1));
        assertThat(queue.remove(writer(0), false)).isEmpty();
    }

    @Property(tries = 50, seed = "1")
    void everyHolderIsAnnouncedOnceAndNoWriterShares(@ForAll long seed) {
        Random random = new Random(seed);
        LockQueue tested = newQueue();
        List<Long> entries = new ArrayList<>();
        List<Long> holders = new ArrayList<>();
        for (int serial = 0; serial < 200; serial++) {
            if (entries.isEmpty() || (entries.size() < RANKS * LockQueue.ENTRIES_PER_RANK && random.nextInt(3) > 0)) {
                long entry = LockQueue.entry(serial, random.nextInt(RANKS), random.nextInt(3) == 0);
                entries.add(entry);
                if (tested.add(entry)) {
                    holders.add(entry);
                }
            } else {
                Long entry = entries.remove(random.nextInt(entries.size()));
                holders.remove(entry);
                LongStream.of(tested.remove(entry, false)).forEach(holders::add);
            }
            List<Long> readers = entries.stream()
                    .takeWhile(entry -> !LockQueue.isExclusive(entry))
                    .toList();
            assertThat(holders)
                    .isEqualTo(readers.isEmpty() ? entries.stream().limit(1).toList() : readers);
        }
    }
}
