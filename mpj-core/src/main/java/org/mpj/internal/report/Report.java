package org.mpj.internal.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts the snapshots of all ranks into words, which stay few however many ranks there are. */
public final class Report {
    /** Lines that differ only in their peer are spelled out up to this number. */
    private static final int MOST_VARIANTS = 4;

    private static final int MOST_IN_CYCLE = 8;
    private static final int MOST_LINES = 30;

    /** How a rank's line may begin, and the same for several ranks. Any other line begins with a call or a message. */
    private static final Map<String, String> PLURALS = Map.of(
            "is ", "are ",
            "has ", "have ",
            "holds ", "hold ",
            "runs ", "run ",
            "waits ", "wait ",
            "sleeps, or waits ", "sleep, or wait ",
            "does not answer; it ", "do not answer; they ");

    private record Entry(RankId who, ReportLine line) {}

    private record Folded(List<RankId> who, String text) {}

    private Report() {}

    public static String of(Map<RankId, RankSnapshot> survey) {
        NavigableMap<RankId, RankSnapshot> ranks = new TreeMap<>(survey);
        List<String> lines = new ArrayList<>(fold(ranks, RankSnapshot::doings));
        cycle(ranks).ifPresent(cycle -> lines.add("each waits for the next: " + show(shortened(cycle, ranks))));
        List<String> unreceived = fold(ranks, RankSnapshot::unreceived);
        if (!unreceived.isEmpty()) {
            lines.add("messages that have come, but that no receive has taken:");
            lines.addAll(unreceived);
        }
        if (ranks.values().stream()
                .anyMatch(rank -> rank.state() == RankSnapshot.State.STUCK
                        && rank.doings().stream().anyMatch(line -> line.before().startsWith("send(")))) {
            lines.add("a send may wait for its receive: a large one does, and in strict mode every one");
        }
        return String.join("\n", lines);
    }

    private static List<String> fold(
            NavigableMap<RankId, RankSnapshot> ranks, Function<RankSnapshot, List<ReportLine>> section) {
        List<Entry> entries = new ArrayList<>();
        ranks.forEach((who, snapshot) -> section.apply(snapshot).forEach(line -> entries.add(new Entry(who, line))));
        List<String> lines = group(entries, entry -> entry.who.world() + " " + entry.line.vague()).stream()
                .flatMap(alike -> foldPeers(alike).stream())
                .sorted(Comparator.comparing(folded -> folded.who.get(0)))
                .map(folded -> "  "
                        + Ranks.describe(folded.who.stream().map(RankId::rank).toList())
                        + Ranks.ofWorld(folded.who.get(0).world()) + ": "
                        + (folded.who.size() == 1 ? folded.text : plural(folded.text)))
                .toList();
        return lines.size() <= MOST_LINES
                ? lines
                : Stream.concat(
                                lines.stream().limit(MOST_LINES),
                                Stream.of("  and " + (lines.size() - MOST_LINES) + " more lines"))
                        .toList();
    }

    private static String plural(String line) {
        for (Map.Entry<String, String> start : PLURALS.entrySet()) {
            if (line.startsWith(start.getKey())) {
                return start.getValue() + line.substring(start.getKey().length());
            }
        }
        return line;
    }

    /** Names the peers by number, or else as seen from the rank, or else for the first few only. */
    private static List<Folded> foldPeers(List<Entry> alike) {
        List<Folded> absolute = foldBy(alike, ReportLine::absolute);
        List<Folded> relative = foldBy(alike, ReportLine::relative);
        if (absolute.size() <= MOST_VARIANTS) {
            return absolute;
        } else if (relative.size() <= MOST_VARIANTS) {
            return relative;
        }
        List<Folded> some = new ArrayList<>(absolute.subList(0, MOST_VARIANTS - 1));
        List<RankId> rest = absolute.subList(some.size(), absolute.size()).stream()
                .flatMap(folded -> folded.who.stream())
                .sorted()
                .distinct()
                .toList();
        some.add(new Folded(rest, alike.get(0).line.vague()));
        return some;
    }

    private static List<Folded> foldBy(List<Entry> entries, Function<ReportLine, String> text) {
        return group(entries, entry -> text.apply(entry.line)).stream()
                .map(equal ->
                        new Folded(equal.stream().map(Entry::who).distinct().toList(), text.apply(equal.get(0).line)))
                .toList();
    }

    private static Collection<List<Entry>> group(List<Entry> entries, Function<Entry, String> key) {
        return entries.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** Some ranks that wait for each other, from the lowest on. */
    private static Optional<List<RankId>> cycle(NavigableMap<RankId, RankSnapshot> ranks) {
        Map<String, RankId> byId = new HashMap<>();
        ranks.forEach((who, snapshot) -> {
            if (snapshot.state() == RankSnapshot.State.STUCK) {
                byId.put(snapshot.id(), who);
            }
        });
        NavigableMap<RankId, List<RankId>> awaited = new TreeMap<>();
        ranks.forEach((who, snapshot) -> awaited.put(
                who,
                snapshot.awaited().stream()
                        .filter(byId::containsKey)
                        .map(byId::get)
                        .filter(other -> snapshot.hasAllFrom(requireNonNull(ranks.get(other)))
                                && requireNonNull(ranks.get(other)).hasAllFrom(snapshot))
                        .toList()));
        // Once the dead ends are gone, every way leads into a cycle.
        for (int before = -1; before != awaited.size(); ) {
            before = awaited.size();
            awaited.values().removeIf(others -> others.stream().noneMatch(awaited::containsKey));
        }
        if (awaited.isEmpty()) {
            return Optional.empty();
        }
        List<RankId> way = new ArrayList<>();
        RankId next = awaited.firstKey();
        while (!way.contains(next)) {
            way.add(next);
            next = requireNonNull(awaited.get(next)).stream()
                    .filter(awaited::containsKey)
                    .findFirst()
                    .orElseThrow();
        }
        List<RankId> cycle = way.subList(way.indexOf(next), way.size());
        Collections.rotate(cycle, -cycle.indexOf(Collections.min(cycle)));
        return Optional.of(cycle);
    }

    /** Of ranks in a row that are in the same call, as in a collective, the first stands for all. */
    private static List<RankId> shortened(List<RankId> cycle, Map<RankId, RankSnapshot> ranks) {
        List<List<String>> calls = cycle.stream()
                .map(who -> requireNonNull(ranks.get(who)).doings().stream()
                        .map(ReportLine::absolute)
                        .toList())
                .toList();
        List<RankId> kept = IntStream.range(0, cycle.size())
                .filter(i -> i == 0 || !calls.get(i).equals(calls.get(i - 1)))
                .mapToObj(cycle::get)
                .toList();
        return kept.size() > 1 ? kept : cycle;
    }

    private static String show(List<RankId> cycle) {
        List<String> labels = new ArrayList<>(cycle.stream().map(RankId::label).toList());
        if (labels.size() > MOST_IN_CYCLE) {
            labels.subList(3, labels.size() - 1).clear();
            labels.add(3, "...");
        }
        return String.join(" -> ", labels) + " -> " + labels.get(0);
    }
}
