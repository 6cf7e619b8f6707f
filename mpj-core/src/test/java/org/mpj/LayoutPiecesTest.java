package org.mpj;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.mpj.internal.access.Handles;
import org.mpj.internal.datatype.Layout;
import org.mpj.internal.datatype.LayoutEncoding;

/** Layouts as windows use them: cut between two values, and sent to another rank. The model is {@link NaiveType}. */
class LayoutPiecesTest {
    private static NaiveType randomItems(Random random) {
        NaiveType item = NaiveType.random(random, random.nextInt(4), true);
        int count = random.nextInt(1, 4);
        return item.strided(item.type().contiguous(count), count, 1, item.extent());
    }

    /** Where each byte of the packed data lies. */
    private static List<Long> addresses(Layout layout) {
        List<Long> addresses = new ArrayList<>();
        layout.forEachStretch(0, layout.size(), (start, bytes, stride, count) -> {
            for (long i = 0; i < count; i++) {
                LongStream.range(start + i * stride, start + i * stride + bytes).forEach(addresses::add);
            }
        });
        return addresses;
    }

    @Property(tries = 500, seed = "1")
    void everyByteKnowsWhereItsValueStarts(@ForAll long seed) {
        NaiveType model = randomItems(new Random(seed));
        Layout layout = Handles.map(model.type()).layout();
        List<Long> starts = new ArrayList<>();
        model.values().forEach(value -> starts.addAll(Collections.nCopies(value.bytes(), (long) starts.size())));
        assertThat(LongStream.range(0, layout.size())
                        .map(layout::startOfValue)
                        .boxed()
                        .toList())
                .as("%s", model)
                .isEqualTo(starts);
    }

    @Property(tries = 500, seed = "2")
    void aPieceSurvivesItsEncoding(@ForAll long seed, @ForAll boolean whole) {
        Random random = new Random(seed);
        NaiveType model = randomItems(random);
        Layout layout = Handles.map(model.type()).layout();
        if (layout.size() == 0) {
            return;
        }
        long from = whole ? 0 : layout.startOfValue(random.nextLong(layout.size()));
        long end = whole ? from : layout.startOfValue(random.nextLong(from, layout.size()));
        long bytes = (end > from ? end : layout.size()) - from;
        Layout piece = layout.slice(from, bytes);

        Layout decoded = LayoutEncoding.decode(LayoutEncoding.encode(piece));

        assertThat(addresses(decoded))
                .as("%s", model)
                .isEqualTo(model.values().stream()
                        .flatMap(value -> LongStream.range(value.offset(), value.offset() + value.bytes())
                                .boxed())
                        .skip(from)
                        .limit(bytes)
                        .toList());
        assertThat(List.of(decoded.low(), decoded.high(), decoded.signature(0, bytes)))
                .containsExactly(piece.low(), piece.high(), layout.signature(from, bytes));
    }
}
