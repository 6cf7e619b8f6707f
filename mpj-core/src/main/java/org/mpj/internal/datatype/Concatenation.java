package org.mpj.internal.datatype;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Ranges of other data, one after the other: the blocks of a collective, or the parts of one of its messages. */
public final class Concatenation extends Data {
    /** A range of some data. */
    public record Part(Data data, long at, long bytes) {}

    private final Part[] parts;
    private final Partition partition;

    /** Whether it is known not to overlap itself. Threads that race find the same. */
    private boolean disjoint;

    public Concatenation(List<Part> given) {
        List<Part> kept = new ArrayList<>(given.size());
        for (Part part : given) {
            if (part.bytes > 0) {
                kept.add(part);
            }
        }
        parts = kept.toArray(new Part[0]);
        partition = new Partition(parts.length, i -> kept.get(i).bytes);
    }

    @Override
    public long bytes() {
        return partition.total();
    }

    @Override
    public void read(long at, ByteBuffer out, int index, int bytes) {
        each(at, bytes, (data, from, done, length) -> data.read(from, out, index + (int) done, (int) length));
    }

    @Override
    public void write(long at, ByteBuffer in, int index, int bytes) {
        each(at, bytes, (data, from, done, length) -> data.write(from, in, index + (int) done, (int) length));
    }

    @Override
    public void copyTo(long at, Data target, long targetAt, long bytes) {
        each(at, bytes, (data, from, done, length) -> data.copyTo(from, target, targetAt + done, length));
    }

    @Override
    void copyFrom(Data source, long sourceAt, long at, long bytes) {
        each(at, bytes, (data, from, done, length) -> source.copyTo(sourceAt + done, data, from, length));
    }

    @Override
    public long signature(long at, long bytes) {
        return combine(at, bytes, false);
    }

    @Override
    public long expected(long at, long bytes) {
        return combine(at, bytes, true);
    }

    private long combine(long at, long bytes, boolean receiving) {
        long[] combined = {Signature.BYTES};
        each(at, bytes, (data, from, done, length) -> {
            long next = receiving ? data.expected(from, length) : data.signature(from, length);
            combined[0] = done == 0 ? next : Signature.loosely(combined[0], next);
        });
        return combined[0];
    }

    @Override
    public boolean mayOverlap(Data other) {
        for (Part part : parts) {
            if (part.data.mayOverlap(other)) {
                return true;
            }
        }
        return false;
    }

    /** Only for the blocks of a collective, each of which is the whole of its data. */
    @Override
    public boolean overlapsItself() {
        disjoint = disjoint || !SelfOverlap.isIn(this);
        return !disjoint;
    }

    @Override
    void addTo(SelfOverlap search) {
        for (Part part : parts) {
            part.data.addTo(search);
        }
    }

    @Override
    boolean mayTouch(Storage storage, long origin, Layout layout) {
        for (Part part : parts) {
            if (part.data.mayTouch(storage, origin, layout)) {
                return true;
            }
        }
        return false;
    }

    private void each(long at, long bytes, PieceAction action) {
        long done = 0;
        for (int i = partition.indexOf(at); done < bytes; i++) {
            long length = partition.shared(i, at, at + bytes);
            action.apply(parts[i].data, parts[i].at + partition.skipped(i, at), done, length);
            done += length;
        }
    }

    private interface PieceAction {
        /** Handles {@code length} bytes of {@code data} at {@code from}, which follow {@code done} bytes of the range. */
        void apply(Data data, long from, long done, long length);
    }
}
