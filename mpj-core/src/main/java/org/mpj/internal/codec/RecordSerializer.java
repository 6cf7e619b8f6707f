package org.mpj.internal.codec;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records, with the type arguments of one use. */
final class RecordSerializer extends Serializer {
    static final Object[] NO_REFERENCES = {};

    final RecordAccess access;
    final int primitiveBytes;

    /** For the components that are not primitive. They are set while the schema is built, since one may refer back to this. */
    final Serializer[] references;

    private final Field[] referenceFields;

    RecordSerializer(Class<?> type, RecordClass record) {
        super(type);
        List<Field> others = new ArrayList<>();
        int bytes = 0;
        for (Field field : record.fields) {
            bytes += RecordAccessGenerator.bytes(field);
            if (!field.getType().isPrimitive()) {
                others.add(field);
            }
        }
        this.access = RecordAccessGenerator.generate(record);
        this.primitiveBytes = bytes;
        this.references = new Serializer[others.size()];
        this.referenceFields = others.toArray(new Field[0]);
    }

    @Override
    void writeValue(Output out, Object value) throws IOException {
        int at = out.advance(primitiveBytes);
        access.putPrimitives(value, out.bytes(), at);
        if (references.length > 0) {
            writeReferences(out, value);
        }
    }

    private void writeReferences(Output out, Object value) throws IOException {
        out.descend();
        try {
            for (int i = 0; i < references.length; i++) {
                references[i].write(out, referenceFields[i].get(value));
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("the fields of " + type.getName() + " were made accessible", e);
        }
        out.ascend();
    }

    @Override
    Object readValue(Input in) throws IOException {
        int at = in.advance(primitiveBytes);
        return construct(in.bytes, at, references.length > 0 ? readReferences(in) : NO_REFERENCES);
    }

    private @Nullable Object[] readReferences(Input in) throws IOException {
        in.descend();
        in.claimReferences(references.length);
        @Nullable Object[] values = new Object[references.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = references[i].read(in);
        }
        in.ascend();
        return values;
    }

    Object construct(byte[] bytes, int at, @Nullable Object[] values) throws IOException {
        try {
            return access.construct(bytes, at, values);
        } catch (Exception e) {
            throw refusal(e);
        }
    }

    private IOException refusal(Exception cause) {
        IOException refusal = new InvalidObjectException("the constructor of " + type.getName() + " threw " + cause);
        refusal.initCause(cause);
        return refusal;
    }

    @Override
    int minBytes() {
        return primitiveBytes + references.length;
    }
}
