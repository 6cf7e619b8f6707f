package mpi;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers what each slice was cut from, since a datatype may reach back before a slice's start as it may in C. */
final class Slices {
    /** {@code offset} counts elements. */
    record Origin(Buffer whole, int offset) {}

    /** A strong reference would keep direct memory from the collection that is to free it. */
    private record Noted(WeakReference<Buffer> whole, int offset) {}

    private static final class Key extends WeakReference<Buffer> {
        private final int hash;

        Key(Buffer slice) {
            super(slice, GONE);
            this.hash = System.identityHashCode(slice);
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // a buffer's own equals compares contents
        public boolean equals(@Nullable Object other) {
            return other == this || (other instanceof Key key && get() != null && get() == key.get());
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    private static final ReferenceQueue<Buffer> GONE = new ReferenceQueue<>();
    private static final Map<Key, Noted> ORIGINS = new ConcurrentHashMap<>();

    private Slices() {}

    static <B extends Buffer> B note(B slice, B from, int offset) {
        for (Reference<? extends Buffer> gone; (gone = GONE.poll()) != null; ) {
            ORIGINS.remove((Key) gone);
        }
        if (slice.isDirect()) {
            Origin outer = origin(from);
            ORIGINS.put(new Key(slice), new Noted(new WeakReference<>(outer.whole), outer.offset + offset));
        }
        return slice;
    }

    /** Of a direct buffer, while the program keeps what it was cut from. */
    static Origin origin(Buffer buffer) {
        Noted noted = ORIGINS.get(new Key(buffer));
        Buffer whole = noted == null ? null : noted.whole.get();
        return noted == null || whole == null ? new Origin(buffer, 0) : new Origin(whole, noted.offset);
    }
}
