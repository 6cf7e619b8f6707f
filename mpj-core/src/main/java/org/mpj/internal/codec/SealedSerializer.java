package org.mpj.internal.codec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sealed interfaces. The members are the records and enums below the interface, at any distance. */
final class SealedSerializer extends Serializer {
    private final List<Serializer> members = new ArrayList<>();
    private final Map<Class<?>, Integer> indices = new HashMap<>();

    SealedSerializer(Class<?> type) {
        super(type);
    }

    /** Called while the schema is built. A member may refer back to this serializer. */
    void add(Serializer member) {
        indices.put(member.type, members.size());
        members.add(member);
    }

    @Override
    void writeValue(Output out, Object value) throws IOException {
        Class<?> member = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        int index = requireNonNull(indices.get(member));
        out.writeVarint(index);
        members.get(index).writeValue(out, value);
    }

    @Override
    @Nullable
    Object readValue(Input in) throws IOException {
        return members.get(in.readChoice(type, members.size())).readValue(in);
    }
}
