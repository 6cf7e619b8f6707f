package org.mpj.runtime.hosts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;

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

    /** How many ranks fill every slot once. */
    public long slots() {
        return hosts.stream()
                .mapToLong(host -> Math.min(host.count(), host.most()))
                .sum();
    }

    /** The host of each rank. Throws {@link IllegalArgumentException} if the hosts may not take as many. */
    public List<Host> place(long ranks) {
        long room =
                Math.min(Slots.MAX_RANKS, hosts.stream().mapToLong(Slots::most).sum());
        if (ranks > room) {
            throw new IllegalArgumentException("there are " + ranks + " ranks, but "
                    + (room == Slots.MAX_RANKS ? "a world holds" : "by max_slots or --ranks-per-host the hosts take")
                    + " at most " + room);
        }
        int[] taken = new int[hosts.size()];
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
            long free =
                    Math.min(round * hosts.get(index).count(), hosts.get(index).most()) - taken[index];
            int given = (int) Math.min(ranks - dealt.size(), mapping == Mapping.SLOT ? free : Math.min(free, 1));
            dealt.addAll(Collections.nCopies(given, index));
            taken[index] += given;
        }
    }
}
