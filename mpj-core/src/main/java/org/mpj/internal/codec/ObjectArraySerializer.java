package org.mpj.internal.codec;

import java.io.IOException;
import java.lang.reflect.Array;

/** Arrays of references. */
final class ObjectArraySerializer extends Serializer {
    private final Class<?> elementClass;
    private final Serializer element;

    ObjectArraySerializer(Class<?> elementClass, Serializer element) {
        // A T[] may really be an Object[], and each element is checked anyway.
        super(Object[].class);
        this.element = element;
        this.elementClass = elementClass;
    }

    @Override
    void writeValue(Output out, Object value) throws IOException {
        Object[] array = (Object[]) value;
        out.descend();
        out.writeVarint(array.length);
        out.expect(array.length * (1L + element.minBytes()));
        for (Object each : array) {
            element.write(out, each);
        }
        out.ascend();
    }

    @Override
    Object readValue(Input in) throws IOException {
        in.descend();
        Object[] array = (Object[]) Array.newInstance(elementClass, in.readLength(1));
        for (int i = 0; i < array.length; i++) {
            array[i] = element.read(in);
        }
        in.ascend();
        return array;
    }
}
