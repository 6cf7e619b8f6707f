package org.mpj.internal.datatype;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A {@link Layout} as numbers, so that another rank can use it. Each node of the tree is a tag and its fields:
 *
 * <pre>
 * a run        the type's ordinal, offset, bytes
 * a repeat     REPEAT, offset, count, stride, and then the item
 * a sequence   SEQUENCE, offset, the number of parts, and then the parts
 * </pre>
 */
public final class LayoutEncoding {
    private static final long REPEAT = -1;
    private static final long SEQUENCE = -2;
    private static final Primitive[] TYPES = Primitive.values();

    private LayoutEncoding() {}

    public static long[] encode(Layout layout) {
        LongStream.Builder numbers = LongStream.builder();
        write(layout, numbers);
        return numbers.build().toArray();
    }

    private static void write(Layout layout, LongStream.Builder out) {
        if (layout instanceof Run run) {
            out.add(run.type.ordinal()).add(run.low).add(run.size);
        } else if (layout instanceof Repeat repeat) {
            write(
                    repeat.item,
                    out.add(REPEAT).add(repeat.offset).add(repeat.count).add(repeat.stride));
        } else if (layout instanceof Sequence sequence) {
            out.add(SEQUENCE).add(sequence.offset).add(sequence.parts().size());
            sequence.parts().forEach(part -> write(part, out));
        }
    }

    public static Layout decode(long[] numbers) {
        return read(LongBuffer.wrap(numbers));
    }

    private static Layout read(LongBuffer in) {
        long tag = in.get();
        long offset = in.get();
        long count = in.get();
        if (tag == REPEAT) {
            long stride = in.get();
            return new Repeat(read(in), count, stride, offset);
        }
        if (tag == SEQUENCE) {
            List<Layout> parts = new ArrayList<>();
            while (parts.size() < count) {
                parts.add(read(in));
            }
            return Layout.sequence(parts).shift(offset);
        }
        return new Run(TYPES[(int) tag], offset, count);
    }
}
