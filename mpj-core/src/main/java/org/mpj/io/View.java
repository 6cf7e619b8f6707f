package org.mpj.io;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.Signature;
import org.mpj.internal.datatype.TypeMap;

/** The bytes of a file that one rank sees: a layout, repeated from an offset on. A <em>position</em> counts only those. */
final class View {
    /** Far from {@link Long#MAX_VALUE}, so that no sum of an offset and a few windows overflows. */
    static final long LONGEST_FILE = 1L << 62;

    private final long offset;
    private final Layout tile;
    private final long extent;

    /** Null unless all values have one type. */
    private final @Nullable Primitive type;

    View(long offset, TypeMap map) {
        this.offset = offset;
        this.tile = map.layout();
        this.extent = map.extent();
        if (offset < 0 || offset + tile.low() < 0) {
            throw new IllegalArgumentException("a view cannot start before the file, at byte " + (offset + tile.low()));
        }
        if (tile.size() > 0 && !(tile.isAscending() && extent >= tile.high() - tile.low())) {
            throw new IllegalArgumentException("a view's values must follow each other in the file, without overlap");
        }
        this.type = tile.size() == 0 ? null : Signature.uniformType(tile.signature(0, tile.size()));
    }

    /** Some bytes of this view. */
    Range range(long position, long bytes) {
        if (position < 0) {
            throw new IllegalArgumentException("the position is negative: " + position);
        }
        if (bytes == 0) {
            return new Range(tile, position, 0);
        }
        if (tile.size() == 0) {
            throw new IllegalArgumentException("the view is empty, and has no room for " + bytes + " bytes");
        }
        try {
            long tiles = (Math.addExact(position, bytes) - 1) / tile.size() + 1;
            return new Range(tile.repeat(tiles, extent).shift(offset), position, bytes);
        } catch (ArithmeticException e) {
            throw tooFar(position, bytes);
        }
    }

    private static IllegalArgumentException tooFar(long position, long bytes) {
        return new IllegalArgumentException(bytes + " bytes at " + position + " lie beyond the longest file");
    }

    /** As {@link #range(long, long)}, for data that must not start within one of a typed view's values. */
    Range range(long position, Data data) {
        if (type != null
                && data.bytes() > 0
                && position % type.bytes() != 0
                && data.signature(0, data.bytes()) != Signature.BYTES) {
            throw new IllegalArgumentException(
                    "position " + position + " lies within one of the view's " + type + "s; positions count bytes");
        }
        Range range = range(position, data.bytes());
        if (range.bytes() > 0 && range.layout().high() > LONGEST_FILE) {
            throw tooFar(position, range.bytes());
        }
        return range;
    }

    /** How many bytes of this view lie before an offset in the file. */
    long bytesBefore(long fileOffset) {
        long reach = fileOffset - (offset + tile.low());
        return tile.size() == 0 || reach <= 0
                ? 0
                : range(0, (reach / extent + 1) * tile.size()).bytesBefore(fileOffset);
    }

    /** Where a position lies in the file. */
    long offsetOf(long position) {
        long found = range(position, 1).offsetOf(0);
        if (found > LONGEST_FILE) {
            throw tooFar(position, 1);
        }
        return found;
    }

    /** Takes the piece at an offset in the file, which lies at an index in the packed data. */
    interface Pieces {
        void take(long offset, int index, int bytes) throws IOException;
    }

    /** What one call reads or writes. Its methods count bytes from its own start. */
    record Range(Layout layout, long position, long bytes) {
        void forEachStretch(long from, long length, Layout.Stretches visitor) {
            layout.forEachStretch(position + from, length, visitor);
        }

        /** Indices count from {@code from}. */
        void forEachPiece(long from, int length, Pieces visitor) throws IOException {
            int[] index = {0};
            try {
                forEachStretch(from, length, (start, bytes, stride, count) -> {
                    try {
                        for (long i = 0; i < count; i++) {
                            visitor.take(start + i * stride, index[0], (int) bytes);
                            index[0] += (int) bytes;
                        }
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        }

        /** Where a byte lies in the file; {@link Long#MAX_VALUE} for the one past the end. */
        long offsetOf(long index) {
            long[] found = {Long.MAX_VALUE};
            forEachStretch(index, index < bytes ? 1 : 0, (start, length, stride, count) -> found[0] = start);
            return found[0];
        }

        /** How many of its bytes lie before an offset in the file. */
        long bytesBefore(long fileOffset) {
            long low = 0;
            for (long high = bytes; low < high; ) {
                long middle = (low + high) >>> 1;
                if (offsetOf(middle) < fileOffset) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            return low;
        }

        Range first(long length) {
            return new Range(layout, position, length);
        }
    }
}
