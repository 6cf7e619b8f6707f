package org.mpj.internal.p2p;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MatchQueueTest {
    private static final class Item {
        final MatchQueue.Entry<Item> entry = new MatchQueue.Entry<>(this);
        int source;
        int tag;

        Item draw(Random random, boolean wildcards) {
            source = wildcards && random.nextInt(8) == 0 ? Context.ANY_SOURCE : random.nextInt(6);
            tag = wildcards && random.nextInt(8) == 0 ? Context.ANY_TAG : random.nextInt(12);
            return this;
        }

        boolean takes(Item message) {
            return (source == Context.ANY_SOURCE || source == message.source)
                    && (tag == Context.ANY_TAG || tag == message.tag);
        }
    }

    /** The queue grows and shrinks in turn, across the length at which it starts an index. Entries are used again. */
    @Property(tries = 60, seed = "1")
    void itFindsWhatASearchFromTheStartFinds(@ForAll long seed, @ForAll boolean holdsPatterns) {
        Random random = new Random(seed);
        MatchQueue<Item> queue = new MatchQueue<>(holdsPatterns);
        List<Item> model = new ArrayList<>();
        Item spare = null;
        for (int step = 0; step < 1200; step++) {
            if (model.isEmpty() || random.nextInt(4) < (step / 200 % 2 == 0 ? 3 : 1)) {
                Item item = (spare != null ? spare : new Item()).draw(random, holdsPatterns);
                spare = null;
                queue.add(item.entry, item.source, item.tag);
                model.add(item);
            } else {
                spare = model.remove(random.nextInt(model.size()));
                queue.remove(spare.entry);
            }
            Item sought = new Item().draw(random, !holdsPatterns);
            assertThat(queue.find(sought.source, sought.tag))
                    .isSameAs(model.stream()
                            .filter(item -> holdsPatterns ? item.takes(sought) : sought.takes(item))
                            .findFirst()
                            .orElse(null));
        }
        assertThat(queue.values()).isEqualTo(model);
    }
}
