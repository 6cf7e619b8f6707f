package org.mpj.internal.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Collectors;

/**
 * What a rank reports of its collectives as it leaves. If a message arrives while its receiver is leaving, neither rank
 * notices, but the sum of all ranks' counts shows it.
 *
 * @param exact false if a collective has failed, so that the counts need not add up
 * @param surplus how many more messages its collectives have sent than received
 * @param lastCall empty if there was none
 */
public record CollectiveTotals(boolean exact, long surplus, String lastCall) {
    public static final CollectiveTotals NONE = new CollectiveTotals(true, 0, "");

    private static final int MOST_SHOWN = 8;

    /** These totals and those of later calls. */
    public CollectiveTotals plus(CollectiveTotals later) {
        return new CollectiveTotals(
                exact && later.exact, surplus + later.surplus, later.lastCall.isEmpty() ? lastCall : later.lastCall);
    }

    /** Describes the ranks' last calls, if the totals of all ranks of a world show a message that none has received. */
    public static Optional<String> disagreement(SortedMap<Integer, CollectiveTotals> byRank) {
        CollectiveTotals sum = NONE;
        for (CollectiveTotals totals : byRank.values()) {
            sum = sum.plus(totals);
        }
        if (!sum.exact || sum.surplus == 0) {
            return Optional.empty();
        }
        Map<String, List<Integer>> byCall = new LinkedHashMap<>();
        byRank.forEach((rank, totals) -> byCall.computeIfAbsent(totals.lastCall, call -> new ArrayList<>())
                .add(rank));
        return Optional.of(byCall.entrySet().stream()
                .limit(MOST_SHOWN)
                .map(call -> "\n  rank " + call.getValue().get(0)
                        + (call.getValue().size() > 1
                                ? " and " + (call.getValue().size() - 1) + " more"
                                : "")
                        + (call.getKey().isEmpty() ? " called none" : " called " + call.getKey()))
                .collect(Collectors.joining(
                        "",
                        "the ranks disagreed on a collective: no rank has received one of its messages. Of their last collectives,",
                        "")));
    }
}
