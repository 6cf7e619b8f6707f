package org.mpj.internal.schedule;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The bytes that a step works on: a range of a call's input, output or scratch memory, or of several spans that are joined. */
public final class Span {
    public static final Span EMPTY = new Span(Area.INPUT, Size.ZERO, Size.ZERO);

    /** What a span is a range of. */
    static final class Area {
        static final Area INPUT = new Area(List.of());
        static final Area OUTPUT = new Area(List.of());
        static final Area SCRATCH = new Area(List.of());
        static final Area NUMBERS = new Area(List.of());

        /** The spans that it joins, if any. */
        final List<Span> parts;

        /** Where each part starts, and then where the last ends. */
        final List<Size> starts = new ArrayList<>(List.of(Size.ZERO));

        private final Map<Size, Integer> partAtStart = new HashMap<>();

        private Area(List<Span> parts) {
            this.parts = parts;
            for (int part = 0; part <= parts.size(); part++) {
                partAtStart.put(starts.get(part), part);
                if (part < parts.size()) {
                    starts.add(starts.get(part).plus(parts.get(part).bytes));
                }
            }
        }

        boolean touchesScratch() {
            boolean touches = this == SCRATCH;
            for (Span part : parts) {
                touches |= part.area.touchesScratch();
            }
            return touches;
        }
    }

    final Area area;
    final Size at;
    private final Size bytes;

    Span(Area area, Size at, Size bytes) {
        this.area = area;
        this.at = at;
        this.bytes = bytes;
    }

    /** The spans as one. Ranges that meet are merged. */
    public static Span join(List<Span> spans) {
        List<Span> parts = new ArrayList<>();
        for (Span span : spans) {
            int last = parts.size() - 1;
            Span before = last < 0 ? EMPTY : parts.get(last);
            if (last >= 0
                    && before.area == span.area
                    && before.at.plus(before.bytes).equals(span.at)) {
                parts.set(last, new Span(span.area, before.at, before.bytes.plus(span.bytes)));
            } else if (!span.isEmpty()) {
                parts.add(span);
            }
        }
        if (parts.size() < 2) {
            return parts.isEmpty() ? EMPTY : parts.get(0);
        }
        Area joined = new Area(parts);
        return new Span(joined, Size.ZERO, joined.starts.get(parts.size()));
    }

    public Span then(Span next) {
        return join(List.of(this, next));
    }

    /** The range must lie within this span, whatever the counts. */
    public Span slice(Size from, Size length) {
        Size start = at.plus(from);
        Integer part = area.partAtStart.get(start);
        boolean isOnePart = part != null
                && part < area.parts.size()
                && area.parts.get(part).bytes.equals(length);
        return isOnePart ? area.parts.get(requireNonNull(part)) : new Span(area, start, length);
    }

    public Size bytes() {
        return bytes;
    }

    /** Whether it is empty whatever the counts. */
    public boolean isEmpty() {
        return bytes.equals(Size.ZERO);
    }

    /** Whether it is known to start at the same byte as the other. */
    boolean startsWith(Span other) {
        return area == other.area && at.equals(other.at);
    }
}
