package org.mpj.internal.codec;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists and sets, in their iteration order. */
final class CollectionSerializer extends Serializer {
    private final Serializer element;

    /** @param type {@link List} or {@link Set} */
    CollectionSerializer(Class<?> type, Serializer element) {
        super(type);
        this.element = element;
    }

    @Override
    void writeValue(Output out, Object value) throws IOException {
        Collection<?> collection = (Collection<?>) value;
        int left = collection.size();
        out.descend();
        out.writeVarint(left);
        out.expect(left * (1L + element.minBytes()));
        for (Object each : collection) {
            checkUnchanged(left-- > 0, value);
            element.write(out, each);
        }
        checkUnchanged(left == 0, value);
        out.ascend();
    }

    @Override
    Object readValue(Input in) throws IOException {
        in.descend();
        int size = in.readLength(1);
        Collection<@Nullable Object> collection = type == List.class ? new ArrayList<>(size) : new LinkedHashSet<>();
        for (int i = 0; i < size; i++) {
            Object each = element.read(in);
            try {
                collection.add(each);
            } catch (RuntimeException | StackOverflowError e) {
                throw cannotCompare(e);
            }
            if (collection.size() == i) {
                throw new InvalidObjectException("it has a set with two equal elements");
            }
        }
        in.ascend();
        return collection;
    }

    /** A set or a map calls the {@code hashCode} and {@code equals} of its keys, which may throw, and which recurse. */
    static IOException cannotCompare(Throwable cause) {
        return new IOException("a key of a set or a map cannot be compared: " + cause, cause);
    }

    /** A concurrent collection's iterator does not fail, but may disagree with the size that has been written. */
    static void checkUnchanged(boolean agreesWithSize, Object container) {
        if (!agreesWithSize) {
            throw new ConcurrentModificationException(
                    "the size of a " + container.getClass().getName() + " is not the number of its elements");
        }
    }
}
