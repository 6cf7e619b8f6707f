package org.mpj.internal.datatype;

import java.lang.ref.WeakReference;
import java.nio.ReadOnlyBufferException;
import org.jspecify.annotations.Nullable;

/** The memory behind one of the program's buffers: what a layout covers in a storage. It never changes which memory that is. */
public abstract class UserData extends Data {
    /** The last data that a search has shown to be apart from it. */
    private @Nullable WeakReference<Data> apart;

    /** The array or the buffer that the user gave. */
    abstract Object memory();

    public abstract Storage storage();

    /** Where it lies, from the start of the storage. */
    abstract Layout layout();

    /** The layout of one item, as far as its basic types go. */
    public abstract Layout item();

    /** A range of whole items. */
    abstract UserData range(long at, long bytes);

    @Override
    public boolean mayOverlap(Data other) {
        if (!(other instanceof UserData that)) {
            return other.mayOverlap(this);
        }
        WeakReference<Data> known = apart;
        if (Aliasing.arePlainlySeparate(memory(), that.memory()) || (known != null && known.refersTo(that))) {
            return false;
        }
        boolean possible = Overlap.isPossible(storage(), layout(), that.storage(), that.layout());
        if (!possible) {
            apart = new WeakReference<>(that);
        }
        return possible;
    }

    @Override
    public Data writable() {
        if (storage().readOnly()) {
            throw new ReadOnlyTargetException();
        }
        return this;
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
