package org.mpj.topology;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.nio.ReadOnlyBufferException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.PersistentRequest;
import org.mpj.internal.access.Handles;
import org.mpj.internal.comm.CollectiveCalls;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.Shape;
import org.mpj.internal.progress.Fault;
import org.mpj.internal.schedule.Collective;

/**
 * One grid's halo exchanges. A rank whose field is unfit still takes part, and sends its failure in place of data. The first call with each
 * width adds a barrier, which carries a failure to all ranks whatever their tiles are. Later calls involve only neighbours.
 */
final class HaloCalls {
    private static final int HALOS_KEPT = 16;

    private final Communicator comm;
    private final CollectiveCalls calls;
    private final int[] neighbors;
    private final Set<Integer> checkedWidths = ConcurrentHashMap.newKeySet();

    /** The latest first. They are held weakly, since they hold the program's fields. Guarded by itself. */
    private final List<WeakReference<Halo>> recent = new ArrayList<>();

    HaloCalls(Communicator comm, int[] neighbors) {
        this.comm = comm;
        this.calls = Handles.state(comm).collectives;
        this.neighbors = neighbors;
    }

    void exchange(Buf<?> field, int width) {
        Halo halo = checked("exchangeHalo", field, width, !checkedWidths.contains(width));
        calls.run("exchangeHalo", Collective.HALO, ArrayData.EMPTY, halo, null, 0);
    }

    PersistentRequest init(Buf<?> field, int width) {
        Halo halo = checked("haloInit", field, width, true);
        return Handles.form(comm.persistent()).submit("haloInit", Collective.HALO, ArrayData.EMPTY, halo, null, 0);
    }

    private Halo checked(String name, @Nullable Buf<?> field, int width, boolean withBarrier) {
        Halo halo = null;
        Fault fault = null;
        try {
            if (field == null) {
                throw new IllegalArgumentException("the field is null");
            }
            halo = find(Handles.shape(field), width);
            halo.writable();
        } catch (IllegalArgumentException | ReadOnlyBufferException e) {
            fault = Fault.of(Fault.Kind.BAD_ARGUMENT, String.valueOf(e.getMessage()));
        }
        if (withBarrier) {
            checkWithAll(name, fault);
            checkedWidths.add(width);
        } else if (fault != null) {
            failWithNeighbors(name, fault);
        }
        return requireNonNull(halo);
    }

    /** It throws if any rank has a fault. */
    private void checkWithAll(String name, @Nullable Fault fault) {
        calls.runEarlierStep(
                name, call -> call.set(Collective.HALO_CHECK, 0, ArrayData.EMPTY, ArrayData.EMPTY).localFault = fault);
    }

    private void failWithNeighbors(String name, Fault fault) {
        calls.run(name, call -> {
            Halo.setWithoutBlocks(call, neighbors);
            call.localFault = fault;
        });
    }

    private Halo find(Shape field, int width) {
        synchronized (recent) {
            for (int i = 0; i < recent.size(); i++) {
                Halo known = recent.get(i).get();
                if (known != null && known.serves(field, width)) {
                    return known;
                }
            }
            Halo made = new Halo(field, width, neighbors);
            recent.add(0, new WeakReference<>(made));
            if (recent.size() > HALOS_KEPT) {
                recent.remove(HALOS_KEPT);
            }
            return made;
        }
    }
}
