package org.mpj;

import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A datatype beside its type map, which is spelled out value by value as the MPI standard defines it.
 *
 * @param resized whether its bounds were set, in it or in a part; the standard then ignores the other parts' bounds
 */
record NaiveType(Datatype<?> type, List<Value> values, long lower, long upper, boolean resized, String text) {
    record Value(long offset, int bytes) {}

    static NaiveType of(Datatype<?> basic) {
        int bytes = (int) basic.sizeBytes();
        return new NaiveType(basic, List.of(new Value(0, bytes)), 0, bytes, false, basic.toString());
    }

    /** A type of up to this depth. With {@code bytewise} it may mix types, at any byte offsets; else it is of ints. */
    static NaiveType random(Random random, int depth, boolean bytewise) {
        if (depth == 0) {
            List<Datatype<?>> basics = List.of(Datatype.BYTE, Datatype.SHORT, Datatype.INT, Datatype.DOUBLE);
            return of(bytewise ? basics.get(random.nextInt(basics.size())) : Datatype.INT);
        }
        NaiveType item = random(random, depth - 1, bytewise);
        int unit = bytewise ? 1 : Integer.BYTES;
        int count = random.nextInt(12) == 0 ? 0 : random.nextInt(1, 4);
        long[] lengths = random.longs(count, 0, 4).toArray();
        long[] offsets = random.longs(count, -4, 12).toArray();
        return switch (random.nextInt(bytewise ? 8 : 7)) {
            case 0 -> item.strided(item.type.contiguous(count), count, 1, item.extent());
            case 1 -> {
                int stride = random.nextInt(-4, 6);
                yield item.strided(item.type.vector(count, 2, stride), count, 2, stride * item.extent());
            }
            case 2 -> {
                int stride = unit * random.nextInt(-20, 40);
                yield item.strided(item.type.hvector(count, 1, stride), count, 1, stride);
            }
            case 3 -> blocks(item.type.indexed(lengths, offsets), lengths, times(offsets, item.extent()), i -> item);
            case 4 ->
                blocks(item.type.hindexed(lengths, times(offsets, unit)), lengths, times(offsets, unit), i -> item);
            case 5 -> item.resize((long) unit * random.nextInt(-8, 8), (long) unit * random.nextInt(-8, 30));
            case 6 -> item.subarray(random);
            default -> {
                List<NaiveType> parts = Stream.generate(() -> random(random, depth - 1, true))
                        .limit(count)
                        .toList();
                Datatype<?>[] types = parts.stream().map(NaiveType::type).toArray(Datatype<?>[]::new);
                yield blocks(
                        Datatype.struct(lengths, times(offsets, 7), types), lengths, times(offsets, 7), parts::get);
            }
        };
    }

    long extent() {
        return upper - lower;
    }

    NaiveType strided(Datatype<?> made, int count, int length, long stride) {
        long[] lengths = LongStream.range(0, count).map(i -> length).toArray();
        return blocks(made, lengths, times(LongStream.range(0, count).toArray(), stride), i -> this);
    }

    private NaiveType resize(long newLower, long extent) {
        String how = "resized(" + text + ", " + newLower + ", " + extent + ")";
        return new NaiveType(type.resized(newLower, extent), values, newLower, newLower + extent, true, how);
    }

    private NaiveType subarray(Random random) {
        long[] shape = random.longs(2, 2, 5).toArray();
        long[] start = random.longs(2, 0, 2).toArray();
        long[] size = {random.nextLong(1, shape[0] - start[0] + 1), random.nextLong(1, shape[1] - start[1] + 1)};
        boolean rowMajor = random.nextBoolean();
        long[] cells = LongStream.range(0, shape[0] * shape[1])
                .filter(cell -> {
                    long row = rowMajor ? cell / shape[1] : cell % shape[0];
                    long column = rowMajor ? cell % shape[1] : cell / shape[0];
                    return row >= start[0]
                            && row < start[0] + size[0]
                            && column >= start[1]
                            && column < start[1] + size[1];
                })
                .toArray();
        Datatype<?> made =
                type.subarray(shape, size, start, rowMajor ? Datatype.Order.ROW_MAJOR : Datatype.Order.COLUMN_MAJOR);
        NaiveType box = blocks(made, LongStream.of(cells).map(cell -> 1).toArray(), times(cells, extent()), i -> this);
        return new NaiveType(made, box.values, 0, shape[0] * shape[1] * extent(), true, "subarray" + box.text);
    }

    private static NaiveType blocks(Datatype<?> made, long[] lengths, long[] offsets, IntFunction<NaiveType> items) {
        List<Value> values = new ArrayList<>();
        LongSummaryStatistics lowers = new LongSummaryStatistics();
        LongSummaryStatistics uppers = new LongSummaryStatistics();
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (int block = 0; block < lengths.length; block++) {
            NaiveType item = items.apply(block);
            text.add(lengths[block] + " " + item.text + " at " + offsets[block]);
            for (int i = 0; i < lengths[block]; i++) {
                long origin = offsets[block] + i * item.extent();
                item.values.forEach(value -> values.add(new Value(origin + value.offset, value.bytes)));
                if (item.resized) {
                    lowers.accept(origin + item.lower);
                    uppers.accept(origin + item.upper);
                }
            }
        }
        return lowers.getCount() > 0
                ? new NaiveType(made, values, lowers.getMin(), uppers.getMax(), true, text.toString())
                : new NaiveType(made, values, low(values), high(values), false, text.toString());
    }

    static long low(List<Value> values) {
        return values.stream().mapToLong(Value::offset).min().orElse(0);
    }

    static long high(List<Value> values) {
        return values.stream()
                .mapToLong(value -> value.offset + value.bytes)
                .max()
                .orElse(0);
    }

    private static long[] times(long[] numbers, long factor) {
        return LongStream.of(numbers).map(number -> number * factor).toArray();
    }

    @Override
    public String toString() {
        return text;
    }
}
