package org.mpj.examples.life;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Reads the run-length format of Life patterns: comment lines that start with {@code #}; a line such as
 * {@code x = 3, y = 3}; and runs of dead cells ({@code b}), living ones ({@code o}) and row ends ({@code $}), up to a
 * {@code !}.
 */
public final class Rle {
    private static final Pattern HEADER =
            Pattern.compile("(?i)x=(\\d{1,9}),y=(\\d{1,9})(?:,rule=(?:B3/S23|23/3|life))?");
    private static final Pattern RUN = Pattern.compile("\\G(\\d{0,9})([bo$])");

    private Rle() {}

    /** The numbers of the living cells, counted row by row, when the pattern lies in the middle of a board. */
    public static Set<Long> centred(String text, int height, int width) {
        List<String> lines = text.lines()
                .map(line -> line.replaceAll("[\\s\\h\\x{FEFF}]", ""))
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        Matcher header = HEADER.matcher(lines.isEmpty() ? "" : lines.get(0));
        if (!header.matches()) {
            throw new IllegalArgumentException(
                    "the pattern must start like \"x = 3, y = 3, rule = B3/S23\", but starts \""
                            + lines.stream().findFirst().orElse("") + "\"");
        }
        int columns = Integer.parseInt(header.group(1));
        int rows = Integer.parseInt(header.group(2));
        if (rows > height || columns > width) {
            throw new IllegalArgumentException(
                    "the pattern needs --width " + columns + " and --height " + rows + " or more");
        }
        long corner = (long) ((height - rows) / 2) * width + (width - columns) / 2;
        String body = String.join("", lines.subList(1, lines.size()));

        Set<Long> alive = new HashSet<>();
        long row = 0;
        long column = 0;
        int end = 0;
        for (Matcher run = RUN.matcher(body); run.find(); end = run.end()) {
            int count = run.group(1).isEmpty() ? 1 : Integer.parseInt(run.group(1));
            if (run.group(2).equals("o")) {
                if (row >= rows || column + count > columns) {
                    throw new IllegalArgumentException(
                            "row " + (row + 1) + " of the pattern reaches outside its own x and y");
                }
                long first = corner + row * width + column;
                LongStream.range(first, first + count).forEach(alive::add);
            }
            boolean endsRow = run.group(2).equals("$");
            row += endsRow ? count : 0;
            column = endsRow ? 0 : column + count;
        }
        if (!body.startsWith("!", end)) {
            throw new IllegalArgumentException("in row " + (row + 1)
                    + " of the pattern comes something that is neither a run of b, o or $, nor the final !");
        }
        return alive;
    }
}
