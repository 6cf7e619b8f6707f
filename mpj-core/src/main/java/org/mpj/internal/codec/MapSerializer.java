package org.mpj.internal.codec;

import static org.mpj.internal.codec.CollectionSerializer.checkUnchanged;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps, in their iteration order. */
final class MapSerializer extends Serializer {
    private final Serializer keys;
    private final Serializer values;

    MapSerializer(Serializer keys, Serializer values) {
        super(Map.class);
        this.keys = keys;
        this.values = values;
    }

    @Override
    void writeValue(Output out, Object value) throws IOException {
        Map<?, ?> map = (Map<?, ?>) value;
        int left = map.size();
        out.descend();
        out.writeVarint(left);
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            checkUnchanged(left-- > 0, map);
            out.descend(KEY_DEPTH);
            keys.write(out, entry.getKey());
            out.ascend(KEY_DEPTH);
            values.write(out, entry.getValue());
        }
        checkUnchanged(left == 0, map);
        out.ascend();
    }

    @Override
    Object readValue(Input in) throws IOException {
        in.descend();
        int size = in.readLength(2);
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < size; i++) {
            in.descend(KEY_DEPTH);
            Object key = keys.read(in);
            in.ascend(KEY_DEPTH);
            Object value = values.read(in);
            try {
                map.put(key, value);
            } catch (RuntimeException | StackOverflowError e) {
                throw CollectionSerializer.cannotCompare(e);
            }
            if (map.size() == i) {
                throw new InvalidObjectException("it has a map with two equal keys");
            }
        }
        in.ascend();
        return map;
    }
}
