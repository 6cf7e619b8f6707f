package org.mpj.compat.mpijava;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.Blocks;
import org.mpj.Buf;

/** The four arguments with which mpiJava names memory. */
public record Part(@Nullable Object array, long offset, int count, Shape shape) {
    public Buf<Object> view() {
        return shape.view(array, offset, count);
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
    public Buf<Object> times(int ranks) {
        return shape.view(array, offset, (long) count * ranks);
    }

    /** As {@link #times}, for blocks like {@code sent}. As in a receive, they may be shorter than this part. */
    public Buf<Object> receiving(Part sent, int ranks) {
        long items = shape.size() == 0 || sent.shape.base() != shape.base()
                ? count
                : sent.count * sent.shape.size() / shape.size();
        return items >= count
                ? times(ranks)
                : shape.repeat((int) items, shape.extent())
                        .repeat(ranks, count * shape.extent())
                        .view(array, offset, 1);
    }

    public List<Part> repeated(int ranks) {
        return IntStream.range(0, ranks)
                .mapToObj(i -> new Part(array, offset + (long) i * count * shape.extent(), count, shape))
                .toList();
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

    public static Blocks<Object> blocks(List<Part> parts) {
        List<Buf<Object>> views = new ArrayList<>(parts.size());
        parts.forEach(part -> views.add(part.view()));
        return Blocks.of(views);
    }
}
