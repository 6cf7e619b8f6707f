package org.mpj.internal.datatype;

import java.util.List;

/** Copies of one layout at a fixed stride, which may be negative or zero. */
final class Repeat extends Layout {
    final Layout item;
    final long count;
    final long stride;
    final long offset;

    Repeat(Layout item, long count, long stride, long offset) {
        super(
                Math.multiplyExact(count, item.size),
                sum(offset, item.low, Math.min(0, Math.multiplyExact(count - 1, stride))),
                sum(offset, item.high, Math.max(0, Math.multiplyExact(count - 1, stride))),
                item.types,
                item.offsetBits | stride | offset);
        this.item = item;
        this.count = count;
        this.stride = stride;
        this.offset = offset;
    }

    private static long sum(long a, long b, long c) {
        return Math.addExact(Math.addExact(a, b), c);
    }

    /** Whether a copy of the whole, this far on, would carry on at the same stride. */
    boolean continuesAt(long distance) {
        return distance % count == 0 && distance / count == stride;
    }

    @Override
    public Layout shift(long bytes) {
        return new Repeat(item, count, stride, Math.addExact(offset, bytes));
    }

    @Override
    Layout properSlice(long from, long bytes) {
        long start = offset + from / item.size * stride;
        long skipped = from % item.size;
        if (bytes <= item.size - skipped) {
            return item.slice(skipped, bytes).shift(start);
        }
        long head = item.size - skipped;
        long whole = (bytes - head) / item.size;
        if (skipped == 0 && bytes % item.size == 0) {
            return item.repeat(whole + 1, stride).shift(start);
        }
        return sequence(List.of(
                item.slice(skipped, head).shift(start),
                item.repeat(whole, stride).shift(start + stride),
                item.slice(0, (bytes - head) % item.size).shift(start + (whole + 1) * stride)));
    }

    @Override
    public boolean isAscending() {
        return item.isAscending() && stride >= item.high - item.low;
    }

    @Override
    TypeSequence typeSequence(long from, long bytes) {
        long skipped = from % item.size;
        long head = skipped == 0 ? 0 : Math.min(bytes, item.size - skipped);
        long whole = (bytes - head) / item.size;
        long tail = (bytes - head) % item.size;
        TypeSequence sequence = head == 0 ? TypeSequence.EMPTY : item.typeSequence(skipped, head);
        if (whole > 0) {
            sequence = sequence.then(item.typeSequence(0, item.size).times(whole));
        }
        return tail == 0 ? sequence : sequence.then(item.typeSequence(0, tail));
    }

    @Override
    void walk(long origin, long from, long bytes, Visitor visitor, WireBuffer packed, int index) {
        long at = origin + offset + from / item.size * stride;
        long left = bytes;
        long skipped = from % item.size;
        if (skipped != 0) {
            long head = Math.min(left, item.size - skipped);
            item.walk(at, skipped, head, visitor, packed, index);
            at += stride;
            left -= head;
        }
        long whole = left / item.size;
        long next = index + bytes - left;
        if (whole > 0 && item instanceof Run run) {
            visitor.runs(run, at + run.low, stride, whole, packed, (int) next);
        } else {
            for (long i = 0; i < whole; i++) {
                item.walk(at + i * stride, 0, item.size, visitor, packed, (int) (next + i * item.size));
            }
        }
        if (left % item.size != 0) {
            item.walk(at + whole * stride, 0, left % item.size, visitor, packed, (int) (next + whole * item.size));
        }
    }
}
