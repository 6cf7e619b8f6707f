package org.mpj.internal.datatype;

import java.lang.ref.WeakReference;
import java.nio.ReadOnlyBufferException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The memory behind one of the program's buffers: what a layout covers in a storage. Only a nested array can change which memory that is. */
public abstract class UserData extends Data {
    /** The last data that a search has shown to be apart from it. */
    private @Nullable WeakReference<Data> apart;

    /** As {@link Storage#identity()}. */
    abstract Object memory();

    public abstract Storage storage();

    /** Where it lies, from the start of the storage. */
    abstract Layout layout();

    /** The layout of one item, as far as its basic types go. */
    public abstract Layout item();

    /** A range of whole items. */
    public abstract UserData range(long at, long bytes);

    /** The items at these indices, in this order. The caller has checked the bounds. */
    public UserData select(int[] indices, Layout item) {
        Layout all = layout();
        List<Layout> selected = new ArrayList<>(indices.length);
        for (int index : indices) {
            selected.add(all.slice(index * item.size, item.size));
        }
        return Data.of(storage(), item, Layout.sequence(selected));
    }

    /** The lowest byte of data, from the start of the storage. */
    public long low() {
        return layout().low;
    }

    /** Null unless it lies in a nested array. */
    @Nullable
    CoveredRows rows() {
        return null;
    }

    @Override
    public final boolean isNested() {
        return rows() != null;
    }

    @Override
    final List<UserData> userParts() {
        return List.of(this);
    }

    @Override
    public boolean mayOverlap(Data other) {
        if (!(other instanceof UserData that)) {
            return other.mayOverlap(this);
        }
        WeakReference<Data> known = apart;
        if (Aliasing.arePlainlySeparate(memory(), that.memory()) || (known != null && known.refersTo(that))) {
            return false;
        }
        if (isNested() || that.isNested()) {
            return RowAliasing.mayOverlap(userParts(), that.userParts());
        }
        boolean possible = Overlap.isPossible(storage(), layout(), that.storage(), that.layout());
        if (!possible) {
            apart = new WeakReference<>(that);
        }
        return possible;
    }

    @Override
    public Data writable() {
        checkMemoryIsWritable();
        return this;
    }

    /** For a selection that is to be received into. */
    final void requireDisjoint() {
        if (overlapsItself()) {
            throw new IllegalArgumentException("the call would write twice into one item, which a selection repeats");
        }
    }

    /** As {@link #writable()}, for data that may cover a byte twice. */
    public final void checkMemoryIsWritable() {
        if (storage().readOnly()) {
            throw new ReadOnlyTargetException();
        }
        CoveredRows rows = rows();
        if (rows != null) {
            rows.requireDistinct();
        }
    }

    /** The JDK's exception takes no message. */
    private static final class ReadOnlyTargetException extends ReadOnlyBufferException {
        private static final long serialVersionUID = 1;

        @Override
        public String getMessage() {
            return "the call would write into a buffer that is read-only";
        }
    }
}
