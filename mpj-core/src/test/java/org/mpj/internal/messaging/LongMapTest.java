package org.mpj.internal.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class LongMapTest {
    @Property(tries = 100, seed = "1")
    void itAgreesWithATreeMap(@ForAll long seed, @ForAll @IntRange(min = 1, max = 200) int distinctKeys) {
        Random random = new Random(seed);
        long[] keys = random.longs(distinctKeys)
                .map(key -> key >> random.nextInt(Long.SIZE))
                .toArray();
        LongMap<Integer> map = new LongMap<>();
        TreeMap<Long, Integer> model = new TreeMap<>();
        for (int step = 0; step < 600; step++) {
            long key = keys[random.nextInt(keys.length)];
            assertThat(map.get(key)).isEqualTo(model.get(key));
            if (random.nextBoolean()) {
                map.put(key, step);
                model.put(key, step);
            } else {
                assertThat(map.remove(key)).isEqualTo(model.remove(key));
            }
        }
        assertThat(map.removeAll()).isEqualTo(List.copyOf(model.values()));
        assertThat(map.isEmpty()).isTrue();
    }
}
