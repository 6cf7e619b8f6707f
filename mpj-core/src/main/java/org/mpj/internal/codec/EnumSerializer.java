package org.mpj.internal.codec;

import java.io.IOException;

/** Enums, by ordinal. The fingerprint covers the names and their order. */
final class EnumSerializer extends Serializer {
    private final Object[] constants;

    EnumSerializer(Class<?> type) {
        super(type);
        this.constants = type.getEnumConstants();
    }

    @Override
    void writeValue(Output out, Object value) throws IOException {
        out.writeVarint(((Enum<?>) value).ordinal());
    }

    @Override
    Object readValue(Input in) throws IOException {
        return constants[in.readChoice(type, constants.length)];
    }
}
