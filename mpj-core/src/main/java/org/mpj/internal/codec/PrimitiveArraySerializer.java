package org.mpj.internal.codec;

import java.io.IOException;
import java.lang.reflect.Array;
import org.mpj.internal.datatype.Primitive;

/** Arrays of primitives, which are copied in bulk. */
final class PrimitiveArraySerializer extends Serializer {
    private final Primitive element;

    PrimitiveArraySerializer(Class<?> type, Primitive element) {
        super(type);
        this.element = element;
    }

    @Override
    void writeValue(Output out, Object value) throws IOException {
        out.writeArray(element, value, Array.getLength(value));
    }

    @Override
    Object readValue(Input in) throws IOException {
        return in.readArray(element);
    }
}
