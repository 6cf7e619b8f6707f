package org.mpj.examples.soak;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import org.mpj.Communicator;
import org.mpj.Op;

/**
 * What a JVM holds: live heap, direct and shared memory in MiB, mappings of shared memory, threads, and file descriptors. Shared memory,
 * mappings and descriptors are 0 outside Linux. A file of shared memory lasts as long as a mapping or a descriptor of it, so a leaked one shows here.
 */
public record Footprint(double heap, double direct, double shared, long mappings, int threads, int descriptors) {
    private static final double MIB = 1 << 20;
    /** Pools and queues keep the size of their busiest moment, which a longer run may still exceed. */
    private static final double SLACK_MIB = 16;

    private static final int SLACK_COUNT = 4;

    /** A window is unmapped some time after it is closed, and has two mappings for each rank of the host. */
    private static final int SLACK_MAPPINGS = 64;

    /** The serial collector leaves dead objects in place in three full collections of four (MarkSweepAlwaysCompactCount). */
    private static final int COLLECTIONS = 4;

    /** The largest of any rank, in each measure. Collective. */
    public static Footprint largest(Communicator world) throws InterruptedException {
        world.barrier();
        long heap = Long.MAX_VALUE;
        for (int i = 0; i < COLLECTIONS; i++) {
            heap = Math.min(heap, heapAfterCollection());
        }
        long direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
        LongSummaryStatistics mappings = sharedMappingBytes();
        String[] descriptors = new File("/proc/self/fd").list();
        return new Footprint(
                world.allreduce(heap / MIB, Op.MAX),
                world.allreduce(direct / MIB, Op.MAX),
                world.allreduce(mappings.getSum() / MIB, Op.MAX),
                world.allreduce(mappings.getCount(), Op.MAX),
                world.allreduce(ManagementFactory.getThreadMXBean().getThreadCount(), Op.MAX),
                world.allreduce(descriptors == null ? 0 : descriptors.length, Op.MAX));
    }

    /** A line of the table starts as in {@code 7f2c4000-7f2c5000 rw-s}, where the {@code s} means shared. */
    private static LongSummaryStatistics sharedMappingBytes() {
        Path table = Path.of("/proc/self/maps");
        if (!Files.exists(table)) {
            return new LongSummaryStatistics();
        }
        try {
            return Files.readAllLines(table, StandardCharsets.ISO_8859_1).stream()
                    .filter(line -> line.contains(" rw-s "))
                    .map(line -> line.split("[- ]", 3))
                    .mapToLong(words -> Long.parseUnsignedLong(words[1], 16) - Long.parseUnsignedLong(words[0], 16))
                    .summaryStatistics();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The JVM frees buffers on another thread, a collection at a time. Once that has come to this one, the earlier ones are done. */
    private static long heapAfterCollection() throws InterruptedException {
        ReferenceQueue<Object> processed = new ReferenceQueue<>();
        Reference<Object> marker = new PhantomReference<>(new Object(), processed);
        System.gc();
        try {
            processed.remove();
        } finally {
            Reference.reachabilityFence(marker);
        }
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    /** Throws if this is larger than an earlier one by more than chance explains. Each rank may have a few idle threads for futures. */
    public void requireNear(Footprint earlier, int ranksInJvm) {
        if (heap > earlier.heap + SLACK_MIB
                || direct > earlier.direct + SLACK_MIB
                || shared > earlier.shared + SLACK_MIB
                || mappings > earlier.mappings + SLACK_MAPPINGS
                || threads > earlier.threads + SLACK_COUNT * ranksInJvm
                || descriptors > earlier.descriptors + SLACK_COUNT) {
            throw new IllegalStateException("the footprint grew from " + earlier + " to " + this);
        }
    }

    @Override
    public String toString() {
        return String.format(
                "heap %.1f MiB, direct %.1f MiB, shared %.1f MiB in %d mappings, %d threads, %d descriptors",
                heap, direct, shared, mappings, threads, descriptors);
    }
}
