package org.mpj.compat.mpijava;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;

/** The four arguments with which mpiJava names memory: an array, an offset, a count and a datatype. */
public record ArraySlice(@Nullable Object array, long offset, int count, ElementMap map) {
    public Buf<Object> view() {
        return map.view(array, offset, count);
    }

    public boolean holdsObjects() {
        return map.holdsObjects();
    }

    /** The buffer to send: a view of the values, or the serialized objects. */
    public Buf<?> message() {
        return map.holdsObjects() ? ObjectMessages.encode(pick()) : view();
    }

    /** The buffer to receive values into: as many of the items as the array has room for. */
    public Buf<Object> room() {
        return map.view(array, offset, map.fitting(array, offset, count));
    }

    public Object[] pick() {
        return map.pick(array, offset, count);
    }

    public void put(Object[] objects) {
        map.put(objects, array, offset, count);
    }

    /** One slice like this for each rank, back to back. */
    public List<ArraySlice> repeated(int ranks) {
        List<ArraySlice> slices = new ArrayList<>(ranks);
        for (int i = 0; i < ranks; i++) {
            slices.add(new ArraySlice(array, offset + (long) i * count * map.extent(), count, map));
        }
        return slices;
    }

    /** As in MPJ Express, the displacements count elements. The arrays may be longer than there are ranks. */
    public static List<ArraySlice> each(
            int ranks, @Nullable Object array, int offset, int[] counts, int[] displacements, ElementMap map) {
        List<ArraySlice> slices = new ArrayList<>(ranks);
        for (int i = 0; i < ranks; i++) {
            slices.add(new ArraySlice(array, (long) offset + displacements[i], counts[i], map));
        }
        return slices;
    }
}
