package org.mpj.internal.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The bytes that a step works on: ranges of a call's input, output and scratch memory, one after the other. */
public record Span(List<Piece> pieces, long bytes) {
    public static final Span EMPTY = new Span(List.of(), 0);

    public enum Area {
        INPUT,
        OUTPUT,
        SCRATCH
    }

    /** A range that is not empty. */
    public record Piece(Area area, long at, long bytes) {
        long end() {
            return at + bytes;
        }
    }

    static Span of(Area area, long at, long bytes) {
        return bytes == 0 ? EMPTY : new Span(List.of(new Piece(area, at, bytes)), bytes);
    }

    /** The spans as one. Ranges that meet are merged. */
    public static Span join(List<Span> spans) {
        List<Piece> pieces = new ArrayList<>();
        long bytes = 0;
        for (Span span : spans) {
            for (Piece piece : span.pieces) {
                int last = pieces.size() - 1;
                Piece before = last < 0 ? null : pieces.get(last);
                if (before != null && before.area == piece.area && before.end() == piece.at) {
                    pieces.set(last, new Piece(piece.area, before.at, before.bytes + piece.bytes));
                } else {
                    pieces.add(piece);
                }
            }
            bytes += span.bytes;
        }
        return new Span(List.copyOf(pieces), bytes);
    }

    public Span then(Span next) {
        return join(List.of(this, next));
    }

    public Span slice(long from, long length) {
        Objects.checkFromIndexSize(from, length, bytes);
        if (pieces.size() == 1) {
            return of(pieces.get(0).area, pieces.get(0).at + from, length);
        }
        List<Piece> kept = new ArrayList<>();
        long start = 0;
        for (Piece piece : pieces) {
            long low = Math.max(from, start);
            long high = Math.min(from + length, start + piece.bytes);
            if (low < high) {
                kept.add(new Piece(piece.area, piece.at + low - start, high - low));
            }
            start += piece.bytes;
        }
        return new Span(List.copyOf(kept), length);
    }

    public boolean isEmpty() {
        return bytes == 0;
    }

    public boolean touches(Area area) {
        for (Piece piece : pieces) {
            if (piece.area == area) {
                return true;
            }
        }
        return false;
    }

    /** Whether both name the same bytes in the same order. */
    public boolean isSameAs(Span other) {
        boolean same = pieces.size() == other.pieces.size();
        for (int i = 0; same && i < pieces.size(); i++) {
            Piece mine = pieces.get(i);
            Piece theirs = other.pieces.get(i);
            same = mine.area == theirs.area && mine.at == theirs.at && mine.bytes == theirs.bytes;
        }
        return same;
    }
}
