package org.mpj.internal.rma;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Op;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.AllocatingCollectives;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.InternalCollectives;
import org.mpj.internal.comm.Problems;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Storage;
import org.mpj.internal.progress.Fault;
import org.mpj.spi.SharedRegions;
import org.slf4j.LoggerFactory;

/** Opens windows. Each gets a duplicate of the communicator, whose context's id names the window in frames. */
public final class WindowFactory<A> {
    private static final long PAUSE_NANOS = 5_000_000;

    /** More than any host has. It keeps the number of chunks small. */
    private static final long MAX_ALLOCATED_BYTES = 1L << 50;

    private static final int FIELDS = 3;

    private final String call;
    private final Communicator own;
    private final CommState comm;
    private final Windows windows;
    private final WindowMemory memory;

    private WindowFactory(String call, Communicator own) {
        this.call = call;
        this.own = own;
        this.comm = Handles.state(own);
        this.windows = comm.locked(() -> comm.owner.feature(Windows.class, Windows::new));
        this.memory = new WindowMemory(comm.size());
    }

    public static <A> WindowState<A> allocate(Communicator parent, Datatype<A> type, long count) {
        return open(parent, "allocate", (WindowFactory<A> factory) -> {
            ElementType element = factory.checked(() -> checkedElement(type, count));
            long[] counts = factory.shareCounts(element, count);
            long bytes = count * element.extent();
            factory.allocateParts(element, counts);
            Storage storage = requireNonNull(factory.memory.allocation(parent.rank())).storage;
            return factory.finish(element, counts, Handles.buf(storage, bytes, type), null);
        });
    }

    private static ElementType checkedElement(Datatype<?> type, long count) {
        ElementType element = ElementType.of(requireNonNull(type, "element"));
        if (count < 0 || count > MAX_ALLOCATED_BYTES / element.extent()) {
            throw new IllegalArgumentException(
                    "the count is " + count + ", but must be from 0 to " + MAX_ALLOCATED_BYTES / element.extent());
        }
        return element;
    }

    public static <A> WindowState<A> over(Communicator parent, Buf<A> mine) {
        return open(parent, "over", (WindowFactory<A> factory) -> {
            ElementType element = factory.checked(() -> {
                factory.memory.addUnshared(parent.rank(), ElementType.memoryOf(requireNonNull(mine, "mine")));
                return ElementType.of(mine.type());
            });
            return factory.finish(element, factory.shareCounts(element, mine.count()), mine, null);
        });
    }

    public static <A> WindowState<A> dynamic(Communicator parent, Datatype<A> type) {
        return open(parent, "dynamic", (WindowFactory<A> factory) -> {
            ElementType element = factory.checked(() -> ElementType.of(requireNonNull(type, "element")));
            AttachedMemory attached = new AttachedMemory(factory.comm, element);
            factory.memory.addUnshared(parent.rank(), attached);
            return factory.finish(element, factory.shareCounts(element, element.maxCount()), null, attached);
        });
    }

    private static <A> WindowState<A> open(
            Communicator parent, String call, Function<WindowFactory<A>, WindowState<A>> body) {
        Communicator own = parent.dup();
        own.setName(parent.name() + ".window");
        WindowFactory<A> factory = new WindowFactory<>(call, own);
        try {
            return body.apply(factory);
        } catch (RuntimeException e) {
            factory.memory.drop();
            factory.memory.free();
            try (own) {
                throw e;
            }
        }
    }

    /** Collective. If the checks throw on any rank, this throws on all. */
    private ElementType checked(Supplier<ElementType> checks) {
        ElementType element = null;
        String problem = null;
        try {
            element = checks.get();
        } catch (IllegalArgumentException | NullPointerException e) {
            problem = "at rank " + comm.rank() + ", " + e.getMessage()
                    + (e instanceof NullPointerException ? " is null" : "");
        }
        problem = Problems.firstProblem(comm, problem);
        if (problem != null) {
            throw comm.badArgument(call, problem);
        }
        return requireNonNull(element);
    }

    private long[] shareCounts(ElementType element, long count) {
        long[] all = InternalCollectives.allgather(comm, count, element.fingerprint(), call.hashCode());
        long[] counts = new long[comm.size()];
        for (int rank = 0; rank < counts.length; rank++) {
            counts[rank] = all[FIELDS * rank];
            if (all[FIELDS * rank + 2] != call.hashCode()) {
                throw mismatch("rank " + rank + " opens the window in another way than this rank");
            } else if (all[FIELDS * rank + 1] != element.fingerprint()) {
                throw mismatch("this rank's element is " + element.type() + ", but rank " + rank + " has another");
            }
        }
        return counts;
    }

    private RuntimeException mismatch(String problem) {
        return comm.failure(call, Fault.of(Fault.Kind.TYPE_MISMATCH, problem));
    }

    /** Makes this rank's part, and maps those of its host. */
    private void allocateParts(ElementType element, long[] counts) {
        int self = comm.rank();
        int[] hosts = comm.collectives.hosts();
        int[] host = IntStream.range(0, hosts.length)
                .filter(rank -> hosts[rank] == hosts[self])
                .toArray();
        SharedRegions regions = comm.locked(comm.owner.messenger::sharedRegions);
        long bytes = counts[self] * element.extent();
        int headerBytes = WindowPart.headerBytes(host.length, hosts.length);
        if (regions != null) {
            awaitRoom(
                    regions,
                    IntStream.of(host)
                            .mapToLong(
                                    rank -> AllocatedMemory.regionBytes(headerBytes, counts[rank] * element.extent()))
                            .sum());
        }
        own.barrier(); // so that no rank takes room while another still counts it
        byte[] address = {};
        String shortage = null;
        if (regions != null) {
            try {
                SharedRegions.Region region = regions.create(AllocatedMemory.regionBytes(headerBytes, bytes));
                memory.addShared(self, region, bytes, host, self);
                address = region.address();
            } catch (IOException e) {
                shortage = "rank " + self + " cannot share its part of the window \"" + comm.name() + "\": "
                        + e.getMessage();
            }
        }
        warnOnce(Problems.firstProblem(comm, shortage));
        String problem = Problems.firstProblem(comm, address.length == 0 ? allocateUnshared(bytes) : null);
        if (problem != null) {
            throw comm.failure(call, problem);
        }

        byte[][] addresses = AllocatingCollectives.allgatherBytes(comm, Data.of(address));
        for (int rank : host) {
            // Ranks learn of a lock holder's death from the holder's own region.
            // So a rank that has no region maps none of the others, and uses messages.
            if (regions != null && address.length > 0 && rank != self && addresses[rank].length > 0) {
                map(regions, rank, addresses[rank], counts[rank] * element.extent(), host);
            }
        }
    }

    /** The memory of a window that has just been closed takes a moment to become free. Waits for that if it would make enough room. */
    private void awaitRoom(SharedRegions regions, long bytes) {
        long releasing = comm.locked(windows::releasingBytes);
        long start = System.nanoTime();
        for (long free; releasing > 0 && (free = regions.freeBytes()) < bytes && free + releasing >= bytes; ) {
            if (System.nanoTime() - start > Windows.RELEASE_NANOS) {
                return;
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }

    private void warnOnce(@Nullable String shortage) {
        if (shortage != null && !windows.warnedOfMessages.getAndSet(true) && comm.rank() == 0) {
            LoggerFactory.getLogger(Windows.LOGGER).warn("using messages instead of shared memory, since {}", shortage);
        }
    }

    /** Returns the problem, if there is one. */
    private @Nullable String allocateUnshared(long bytes) {
        try {
            memory.addUnshared(comm.rank(), AllocatedMemory.unshared(bytes));
            return null;
        } catch (OutOfMemoryError e) {
            return "rank " + comm.rank() + " has no shared memory for its " + bytes
                    + " bytes (there is too little, or its transport has none), and they do not fit in its direct buffers, whose limit is -XX:MaxDirectMemorySize or else -Xmx";
        }
    }

    private void map(SharedRegions regions, int rank, byte[] address, long bytes, int[] host) {
        Optional<SharedRegions.Region> region = regions.open(address);
        try {
            if (region.isPresent()) {
                memory.addShared(rank, region.get(), bytes, host, comm.rank());
            }
        } catch (IOException e) {
            if (region.get().isOwnerAlive() && !windows.warnedOfMessages.getAndSet(true)) {
                LoggerFactory.getLogger(Windows.LOGGER)
                        .warn("using messages instead of the shared memory of rank {}: {}", rank, e.getMessage());
            }
        }
    }

    /** No rank returns before every rank is ready to serve it. */
    private WindowState<A> finish(
            ElementType element, long[] counts, @Nullable Buf<A> local, @Nullable AttachedMemory attached) {
        WindowState<A> window = comm.locked(() -> {
            WindowState<A> made = new WindowState<>(own, windows, element, counts, memory, local, attached);
            windows.add(made);
            return made;
        });
        try {
            boolean reachesAll = IntStream.range(0, comm.size()).allMatch(rank -> memory.part(rank) != null);
            if (!own.allreduce(reachesAll, Op.LAND)) {
                window.lifecycle.serveMessages();
            }
            window.fences.opened();
            return window;
        } catch (RuntimeException e) {
            window.lifecycle.release();
            throw e;
        }
    }
}
