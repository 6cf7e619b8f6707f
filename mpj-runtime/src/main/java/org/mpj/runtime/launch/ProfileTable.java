package org.mpj.runtime.launch;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.mpj.internal.profile.Cost;
import org.mpj.internal.profile.RankProfile;
import org.mpj.internal.profile.Site;
import org.mpj.internal.report.RankId;
import org.mpj.internal.report.Ranks;
import org.mpj.runtime.control.ControlMessage;

/** Collects the ranks' profiles, and makes the text that {@code --profile} prints. Safe from any thread. */
final class ProfileTable {
    /** Of the calls and of the regions. The cheaper ones share one more row. */
    static final int MOST_SITES = 30;

    static final int MOST_RANKS = 32;

    private static final int MOST_NAME_CHARS = 60;

    private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB", "EB");

    /** A rank's own launcher hears of it twice if the world has several. A replaced rank may have several profiles. */
    private final Set<ControlMessage.Profiled> profiles = new HashSet<>();

    synchronized void add(ControlMessage.Profiled profile) {
        profiles.add(profile);
    }

    /** What one site has cost each rank that has used it. */
    private record Line(String name, String place, SortedMap<RankId, Cost> byRank) {
        Cost sum() {
            return byRank.values().stream().reduce(Cost.NONE, Cost::plus);
        }

        Map.Entry<RankId, Cost> slowest() {
            return byRank.entrySet().stream()
                    .max(Comparator.comparingLong(entry -> entry.getValue().nanos()))
                    .orElseThrow();
        }
    }

    /** A rank's figures, over all of its JVMs. */
    private static final class RankTotals {
        Cost inCalls = Cost.NONE;
        long elapsedNanos;
        long gcNanos;
        long jitNanos;
        long messages;
        long bytesSent;

        void add(RankProfile profile) {
            for (RankProfile.Row row : profile.rows()) {
                inCalls = row.site().kind() == Site.Kind.REGION ? inCalls : inCalls.plus(row.cost());
            }
            elapsedNanos += profile.elapsedNanos();
            gcNanos += profile.gcNanos();
            jitNanos += profile.jitNanos();
            messages += profile.messages();
            bytesSent += profile.bytesSent();
        }
    }

    /** Empty if no rank has come as far as a shutdown of its JVM. */
    synchronized Optional<String> text() {
        if (profiles.isEmpty()) {
            return Optional.empty();
        }
        SortedMap<RankId, RankTotals> ranks = new TreeMap<>();
        Map<Site, Line> sites = new HashMap<>();
        for (ControlMessage.Profiled each : profiles) {
            ranks.computeIfAbsent(each.who(), who -> new RankTotals()).add(each.profile());
            for (RankProfile.Row row : each.profile().rows()) {
                sites.computeIfAbsent(row.site(), site -> new Line(shown(site.name()), placeOf(site), new TreeMap<>()))
                        .byRank
                        .merge(each.who(), row.cost(), Cost::plus);
            }
        }
        List<Line> calls = new ArrayList<>();
        List<Line> regions = new ArrayList<>();
        sites.forEach((site, line) -> (site.kind() == Site.Kind.REGION ? regions : calls).add(line));
        return Optional.of(
                "profile of " + ranks.size() + (ranks.size() == 1 ? " rank" : " ranks") + ", with times in seconds"
                        + missing(ranks.keySet())
                        + siteTable(false, calls, ranks)
                        + siteTable(true, regions, ranks)
                        + rankTable(ranks));
    }

    /** A long name is cut, and quotes show any space round it. */
    private static String shown(String name) {
        String cut = name.length() > MOST_NAME_CHARS ? name.substring(0, MOST_NAME_CHARS) + "..." : name;
        return cut.isEmpty() || !cut.equals(cut.strip()) ? '"' + cut + '"' : cut;
    }

    private static String placeOf(Site site) {
        return site.place().isEmpty() && site.kind() != Site.Kind.REGION ? "(in MPJ)" : site.place();
    }

    private String missing(Set<RankId> heard) {
        SortedMap<Integer, Integer> worldSizes = new TreeMap<>();
        profiles.forEach(each -> worldSizes.put(each.who().world(), each.worldSize()));
        StringBuilder text = new StringBuilder();
        worldSizes.forEach((world, size) -> {
            List<Integer> absent = IntStream.range(0, size)
                    .filter(rank -> !heard.contains(new RankId(world, rank)))
                    .boxed()
                    .toList();
            if (!absent.isEmpty()) {
                text.append("; it lacks ").append(Ranks.describe(absent)).append(Ranks.ofWorld(world));
            }
        });
        return text.toString();
    }

    private static String siteTable(boolean ofRegions, List<Line> lines, Map<RankId, RankTotals> ranks) {
        if (lines.isEmpty()) {
            return "";
        }
        TextTable table = new TextTable(2);
        table.add(
                ofRegions ? "region" : "call",
                ofRegions ? "" : "at",
                "ranks",
                "calls",
                "bytes",
                "share",
                "mean",
                "max",
                "slowest",
                "wait",
                "move",
                "encode");
        long elapsedNanos =
                ranks.values().stream().mapToLong(rank -> rank.elapsedNanos).sum();
        for (Line line : costliest(lines)) {
            Cost sum = line.sum();
            Map.Entry<RankId, Cost> slowest = line.slowest();
            table.add(
                    line.name,
                    line.place,
                    count(line.byRank.size()),
                    count(sum.calls()),
                    bytes(sum.bytes()),
                    percent(sum.nanos(), elapsedNanos),
                    seconds(sum.nanos() / line.byRank.size()),
                    seconds(slowest.getValue().nanos()),
                    slowest.getKey().label(),
                    percent(sum.waitNanos(), sum.nanos()),
                    percent(sum.moveNanos(), sum.nanos()),
                    percent(sum.encodeNanos(), sum.nanos()));
        }
        return "\n" + table;
    }

    private static List<Line> costliest(List<Line> lines) {
        List<Line> sorted = new ArrayList<>(lines);
        sorted.sort(Comparator.comparingLong(line -> -line.sum().nanos()));
        if (sorted.size() > MOST_SITES) {
            List<Line> cheap = sorted.subList(MOST_SITES, sorted.size());
            Line others = new Line("(" + count(cheap.size()) + " more)", "", new TreeMap<>());
            cheap.forEach(line -> line.byRank.forEach((who, cost) -> others.byRank.merge(who, cost, Cost::plus)));
            cheap.clear();
            sorted.add(others);
        }
        return sorted;
    }

    /** Of many ranks, it shows those that have waited least, since they hold up the others, and those that have waited most. */
    private static String rankTable(SortedMap<RankId, RankTotals> ranks) {
        List<RankId> byWait = new ArrayList<>(ranks.keySet());
        byWait.sort(Comparator.comparingLong(
                who -> requireNonNull(ranks.get(who)).inCalls.waitNanos()));
        int half = MOST_RANKS / 2;
        Set<RankId> leftOut =
                byWait.size() > MOST_RANKS ? Set.copyOf(byWait.subList(half, byWait.size() - half)) : Set.of();
        TextTable table = new TextTable(1);
        table.add("rank", "elapsed", "program", "wait", "move", "encode", "GC", "JIT", "messages", "bytes sent");
        ranks.forEach((who, rank) -> {
            if (!leftOut.contains(who)) {
                table.add(
                        who.label(),
                        seconds(rank.elapsedNanos),
                        rank.inCalls.nanos() > rank.elapsedNanos
                                ? "-"
                                : seconds(rank.elapsedNanos - rank.inCalls.nanos()),
                        seconds(rank.inCalls.waitNanos()),
                        seconds(rank.inCalls.moveNanos()),
                        seconds(rank.inCalls.encodeNanos()),
                        seconds(rank.gcNanos),
                        seconds(rank.jitNanos),
                        count(rank.messages),
                        bytes(rank.bytesSent));
            }
        });
        return "\n" + table
                + (leftOut.isEmpty()
                        ? ""
                        : "\n  these are the " + half + " ranks that waited least, and the " + half
                                + " that waited most");
    }

    private static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    private static String seconds(long nanos) {
        return String.format(Locale.ROOT, "%.3f", nanos / 1e9);
    }

    private static String percent(long part, long whole) {
        return Math.round(100.0 * part / Math.max(1, whole)) + "%";
    }

    /** With three digits, as in {@code 12.5 MB}. */
    private static String bytes(long count) {
        BigDecimal rounded = new BigDecimal(count, new MathContext(3));
        int thousands = (rounded.precision() - rounded.scale() - 1) / 3;
        return rounded.movePointLeft(3 * thousands).toPlainString() + " " + UNITS.get(thousands);
    }
}
