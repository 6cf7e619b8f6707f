package org.mpj.compat.mpijava;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;

/** The four arguments with which mpiJava names memory. */
public record Part(@Nullable Object array, long offset, int count, Shape shape) {
    public Buf<Object> view() {
        return shape.view(array, offset, count);
    }

    public boolean holdsObjects() {
        return shape.holdsObjects();
    }

    /** What a send takes. */
    public Buf<?> message() {
        return shape.holdsObjects() ? ObjectMessages.encode(pick()) : view();
    }

    /** What a receive takes, unless it is for objects. */
    public Buf<Object> room() {
        return shape.view(array, offset, shape.fitting(array, offset, count));
    }

    public Object[] pick() {
        return shape.pick(array, offset, count);
    }

    public void put(Object[] objects) {
        shape.put(objects, array, offset, count);
    }

    /** So many parts like this one, back to back. */
    public List<Part> repeated(int ranks) {
        List<Part> parts = new ArrayList<>(ranks);
        for (int i = 0; i < ranks; i++) {
            parts.add(new Part(array, offset + (long) i * count * shape.extent(), count, shape));
        }
        return parts;
    }

    /** As in MPJ Express, the displacements count elements. The arrays may be longer than there are ranks. */
    public static List<Part> each(
            int ranks, @Nullable Object array, int offset, int[] counts, int[] displacements, Shape shape) {
        List<Part> parts = new ArrayList<>(ranks);
        for (int i = 0; i < ranks; i++) {
            parts.add(new Part(array, (long) offset + displacements[i], counts[i], shape));
        }
        return parts;
    }
}
