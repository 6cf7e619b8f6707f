package org.mpj.examples.soak;

import java.io.File;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import org.mpj.Communicator;
import org.mpj.Op;

/** What a JVM holds: live heap and direct memory in MiB, threads, and file descriptors (0 outside Linux). */
public record Footprint(double heap, double direct, int threads, int descriptors) {
    private static final double MIB = 1 << 20;
    /** Pools and queues keep the size of their busiest moment, which a longer run may still exceed. */
    private static final double SLACK_MIB = 16;

    private static final int SLACK_COUNT = 4;

    /** The serial collector leaves dead objects in place in three full collections of four (MarkSweepAlwaysCompactCount). */
    private static final int COLLECTIONS = 4;

    /** The largest of any rank, in each measure. Collective. */
    public static Footprint largest(Communicator world) {
        world.barrier();
        long heap = Long.MAX_VALUE;
        for (int i = 0; i < COLLECTIONS; i++) {
            heap = Math.min(heap, heapAfterCollection());
        }
        long direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
        String[] descriptors = new File("/proc/self/fd").list();
        return new Footprint(
                world.allreduce(heap / MIB, Op.MAX),
                world.allreduce(direct / MIB, Op.MAX),
                world.allreduce(ManagementFactory.getThreadMXBean().getThreadCount(), Op.MAX),
                world.allreduce(descriptors == null ? 0 : descriptors.length, Op.MAX));
    }

    private static long heapAfterCollection() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    /** Throws if this is larger than an earlier one by more than chance explains. Each rank may have a few idle threads for futures. */
    public void requireNear(Footprint earlier, int ranksInJvm) {
        if (heap > earlier.heap + SLACK_MIB
                || direct > earlier.direct + SLACK_MIB
                || threads > earlier.threads + SLACK_COUNT * ranksInJvm
                || descriptors > earlier.descriptors + SLACK_COUNT) {
            throw new IllegalStateException("the footprint grew from " + earlier + " to " + this);
        }
    }

    @Override
    public String toString() {
        return String.format(
                "heap %.1f MiB, direct %.1f MiB, %d threads, %d descriptors", heap, direct, threads, descriptors);
    }
}
