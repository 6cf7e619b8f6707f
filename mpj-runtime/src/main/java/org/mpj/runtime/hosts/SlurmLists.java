package org.mpj.runtime.hosts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** Slurm's short forms for lists. What does not fit them is an {@link IllegalArgumentException}. */
final class SlurmLists {
    private static final Pattern PIECE = Pattern.compile("([^\\[\\],]+)|\\[([^\\[\\]]*)]");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");
    private static final Pattern COUNT = Pattern.compile("(\\d{1,6})(?:\\(x(\\d{1,7})\\))?");
    private static final int MAX_NAME = 253;

    private SlurmLists() {}

    /** Expands a list such as {@code a1,rack[1-2]n[001-002,014]}. */
    static List<String> hosts(String list) {
        List<String> hosts = new ArrayList<>();
        List<String> names = List.of("");
        Matcher piece = PIECE.matcher(list);
        for (int at = 0; at <= list.length(); ) {
            if (piece.region(at, list.length()).lookingAt()) {
                names = joined(names, piece.group(1) != null ? List.of(piece.group(1)) : numbers(piece.group(2)));
                at = piece.end();
            } else if (!names.get(0).isEmpty() && (at == list.length() || list.charAt(at) == ',')) {
                checkSize((long) hosts.size() + names.size());
                hosts.addAll(names);
                names = List.of("");
                at++;
            } else {
                throw new IllegalArgumentException("a name or a bracket is missing at character " + (at + 1));
            }
        }
        return hosts;
    }

    private static List<String> joined(List<String> starts, List<String> ends) {
        checkSize((long) starts.size() * ends.size());
        if (starts.get(0).length() + ends.get(0).length() > MAX_NAME) {
            throw new IllegalArgumentException("a name is longer than " + MAX_NAME + " characters");
        }
        return starts.stream()
                .flatMap(start -> ends.stream().map(start::concat))
                .toList();
    }

    /** The numbers of a range are at least as wide as its first. */
    private static List<String> numbers(String ranges) {
        List<String> numbers = new ArrayList<>();
        for (String text : ranges.split(",", -1)) {
            Matcher range = matched(RANGE, text, "a range like 1-4");
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            if (last < first) {
                throw new IllegalArgumentException("the range " + text + " runs backwards");
            }
            checkSize(numbers.size() + last - first + 1);
            LongStream.rangeClosed(first, last)
                    .mapToObj(Long::toString)
                    .forEach(digits ->
                            numbers.add("0".repeat(Math.max(0, range.group(1).length() - digits.length())) + digits));
        }
        return numbers;
    }

    /** Expands a list such as {@code 2(x3),1}. */
    static List<Integer> counts(String list) {
        List<Integer> counts = new ArrayList<>();
        for (String text : list.split(",", -1)) {
            Matcher count = matched(COUNT, text, "a count like 2 or 2(x3)");
            int times = count.group(2) == null ? 1 : Integer.parseInt(count.group(2));
            checkSize((long) counts.size() + times);
            counts.addAll(Collections.nCopies(times, Integer.parseInt(count.group(1))));
        }
        return counts;
    }

    private static Matcher matched(Pattern pattern, String text, String expected) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("\"" + text + "\" is not " + expected);
        }
        return matcher;
    }

    private static void checkSize(long hosts) {
        if (hosts > Slots.MAX_RANKS) {
            throw new IllegalArgumentException("it stands for more than " + Slots.MAX_RANKS + " hosts");
        }
    }
}
