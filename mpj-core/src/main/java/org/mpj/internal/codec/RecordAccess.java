package org.mpj.internal.codec;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Copies the primitive components of one record class to bytes, where they lie side by side, and constructs its records.
 * {@link RecordAccessGenerator} writes a subclass for each record class. The callers check the bounds, and the record's class.
 */
abstract class RecordAccess {
    abstract void putPrimitives(Object record, byte[] bytes, int at);

    /** A new array with the primitives after room for a header. Allocation is faster here, where the length is a constant. */
    abstract byte[] toMessage(Object record);

    /** Runs the canonical constructor. {@code references} are the components that are not primitive. */
    abstract Object construct(byte[] bytes, int at, @Nullable Object[] references) throws Exception;

    /** For the static initializer of a subclass. */
    static MethodHandle handle(MethodHandles.Lookup subclass, int index) throws IllegalAccessException {
        return MethodHandles.classDataAt(subclass, "_", MethodHandle.class, index);
    }
}
