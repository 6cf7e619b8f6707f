package org.mpj.internal.codec;

import java.io.IOException;
import java.lang.invoke.MethodType;
import org.mpj.internal.datatype.Primitive;

/** {@code Integer}, {@code Double} and the other boxes. */
final class BoxSerializer extends Serializer {
    private final Primitive primitive;

    /** @param type the box, or its primitive class */
    BoxSerializer(Class<?> type, Primitive primitive) {
        super(MethodType.methodType(type).wrap().returnType());
        this.primitive = primitive;
    }

    @Override
    void writeValue(Output out, Object value) throws IOException {
        int at = out.advance(primitive.bytes());
        LittleEndian.putBoxed(primitive, out.bytes(), at, value);
    }

    @Override
    Object readValue(Input in) throws IOException {
        return LittleEndian.getBoxed(primitive, in.bytes, in.advance(primitive.bytes()));
    }

    @Override
    int minBytes() {
        return primitive.bytes();
    }
}
