package org.mpj.internal.codec;

import java.io.IOException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** {@link Optional} and its three primitive forms. */
final class OptionalSerializer extends Serializer {
    private final Serializer content;

    OptionalSerializer(Class<?> type, Serializer content) {
        super(type);
        this.content = content;
    }

    @Override
    void writeValue(Output out, Object value) throws IOException {
        out.descend();
        content.write(out, contentOf(value));
        out.ascend();
    }

    @Override
    Object readValue(Input in) throws IOException {
        in.descend();
        Object value = content.read(in);
        in.ascend();
        if (type == OptionalInt.class) {
            return value == null ? OptionalInt.empty() : OptionalInt.of((Integer) value);
        } else if (type == OptionalLong.class) {
            return value == null ? OptionalLong.empty() : OptionalLong.of((Long) value);
        } else if (type == OptionalDouble.class) {
            return value == null ? OptionalDouble.empty() : OptionalDouble.of((Double) value);
        }
        return Optional.ofNullable(value);
    }

    private static @Nullable Object contentOf(Object optional) {
        if (optional instanceof OptionalInt number) {
            return number.isPresent() ? number.getAsInt() : null;
        } else if (optional instanceof OptionalLong number) {
            return number.isPresent() ? number.getAsLong() : null;
        } else if (optional instanceof OptionalDouble number) {
            return number.isPresent() ? number.getAsDouble() : null;
        }
        return ((Optional<?>) optional).orElse(null);
    }
}
