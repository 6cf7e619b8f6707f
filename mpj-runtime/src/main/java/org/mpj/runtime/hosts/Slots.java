package org.mpj.runtime.hosts;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A host's share of the ranks.
 *
 * @param most the most ranks that it may get when there are more ranks than slots
 */
public record Slots(Host host, int count, int most) {
    /** The most ranks in a world, and so the most slots that are of any use. */
    public static final int MAX_RANKS = 1 << 20;

    public Slots(Host host, int count) {
        this(host, count, MAX_RANKS);
    }

    /** One entry for each host, in the order of their first ones, with the slots added up. */
    static List<Slots> merged(List<Slots> entries) {
        Map<String, Slots> byHost = new LinkedHashMap<>();
        for (Slots entry : entries) {
            byHost.merge(
                    entry.host.key(),
                    entry,
                    (first, more) -> new Slots(
                            first.host,
                            Math.min(MAX_RANKS, first.count + more.count),
                            Math.min(MAX_RANKS, first.most + more.most)));
        }
        return byHost.values().stream().filter(entry -> entry.count > 0).toList();
    }
}
