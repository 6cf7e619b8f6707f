package org.mpj.internal.codec;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes and reads the values of one declared type. It is safe from several threads. */
abstract class Serializer {
    /** How many records and containers may lie within each other. So many fit a default stack, also in the interpreter. */
    static final int MAX_DEPTH = 1000;

    /**
     * How many levels of {@link #MAX_DEPTH} a map's key uses up. Comparing two maps takes twice as long with each map that lies
     * within a key.
     */
    static final int KEY_DEPTH = 60;

    /** What every value is an instance of. */
    final Class<?> type;

    Serializer(Class<?> type) {
        this.type = type;
    }

    /** Writes a reference, which may be null. */
    final void write(Output out, @Nullable Object value) throws IOException {
        out.writeFlag(value != null);
        if (value != null) {
            writeValue(out, checked(value));
        }
    }

    /** Erasure lets a list or a generic record hold an object of any class. */
    final Object checked(Object value) throws IOException {
        if (!type.isInstance(value)) {
            throw new IOException(
                    "it has a " + value.getClass().getTypeName() + " where a " + type.getTypeName() + " is declared");
        }
        return value;
    }

    final @Nullable Object read(Input in) throws IOException {
        return in.readFlag() ? readValue(in) : null;
    }

    /** Writes an instance of {@link #type}. */
    abstract void writeValue(Output out, Object value) throws IOException;

    abstract @Nullable Object readValue(Input in) throws IOException;

    /** A number of bytes that {@link #writeValue} writes at least. */
    int minBytes() {
        return 0;
    }
}
