package org.mpj.runtime.hosts;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** Deals ranks out to hosts. With more ranks than slots, every host gets its slots again, as often as it takes. */
public final class Placement {
    /** Which ranks a host gets. */
    public enum Mapping {
        /** Consecutive ones. */
        SLOT,
        /** One in turn with each other host that has a slot left. */
        HOST
    }

    private final List<Slots> hosts;
    private final Mapping mapping;

    /** @param perHost the slots of every host, if its entries are not to say */
    public Placement(List<Slots> entries, OptionalInt perHost, Mapping mapping) {
        this.mapping = mapping;
        this.hosts = Slots.merged(entries).stream()
                .map(entry -> perHost.isEmpty()
                        ? entry
                        : new Slots(entry.host(), perHost.getAsInt(), Math.min(perHost.getAsInt(), entry.most())))
                .toList();
    }

    /** Fills each host's own slots in turn. */
    public Placement(List<Slots> entries) {
        this(entries, OptionalInt.empty(), Mapping.SLOT);
    }

    public Stream<Host> hosts() {
        return hosts.stream().map(Slots::host);
    }

    /** Leaves out the hosts with these {@link Host#key()}s, unless none would be left. */
    public Placement without(Set<String> keys) {
        List<Slots> rest = hosts.stream()
                .filter(entry -> !keys.contains(entry.host().key()))
                .toList();
        return rest.isEmpty() ? this : new Placement(rest, OptionalInt.empty(), mapping);
    }

    /** How many ranks fill every slot once. */
    public long slots() {
        return hosts.stream()
                .mapToLong(host -> Math.min(host.count(), host.most()))
                .sum();
    }

    /** The host of each rank. Throws {@link IllegalArgumentException} if the hosts may not take as many. */
    public List<Host> place(long ranks) {
        return place(ranks, Map.of());
    }

    /** As {@link #place(long)}, on hosts that have ranks already: so many for each {@link Host#key()}. */
    public List<Host> place(long ranks, Map<String, Integer> load) {
        int[] taken = hosts.stream()
                .mapToInt(entry ->
                        Math.min(entry.most(), load.getOrDefault(entry.host().key(), 0)))
                .toArray();
        long room = Math.min(
                Slots.MAX_RANKS,
                hosts.stream().mapToLong(Slots::most).sum()
                        - Arrays.stream(taken).sum());
        if (ranks > room) {
            throw new IllegalArgumentException("there are " + ranks + " ranks, but "
                    + (ranks > Slots.MAX_RANKS ? "a world holds" : "by max_slots or --ranks-per-host the hosts take")
                    + " at most " + (ranks > Slots.MAX_RANKS ? Slots.MAX_RANKS : room)
                    + (load.isEmpty() ? "" : " more"));
        }

        List<Integer> dealt = new ArrayList<>();
        for (long round = 1; dealt.size() < ranks; round++) {
            for (int before = -1; before < dealt.size(); ) {
                before = dealt.size();
                deal(round, taken, dealt, ranks);
            }
        }
        if (mapping == Mapping.SLOT) {
            Collections.sort(dealt);
        }
        return dealt.stream().map(index -> hosts.get(index).host()).toList();
    }

    /** Goes through the hosts once. */
    private void deal(long round, int[] taken, List<Integer> dealt, long ranks) {
        for (int index = 0; index < taken.length; index++) {
            long free = Math.max(
                    0,
                    Math.min(round * hosts.get(index).count(), hosts.get(index).most()) - taken[index]);
            int given = (int) Math.min(ranks - dealt.size(), mapping == Mapping.SLOT ? free : Math.min(free, 1));
            dealt.addAll(Collections.nCopies(given, index));
            taken[index] += given;
        }
    }
}
