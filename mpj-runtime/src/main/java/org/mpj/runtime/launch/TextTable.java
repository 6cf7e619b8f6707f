package org.mpj.runtime.launch;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Rows of text in aligned columns, for a terminal. */
final class TextTable {
    /** Controls, line breaks, invisible marks such as those of direction, and halves of a pair. A program's names may hold any. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]");

    private final int leftAligned;
    private final List<List<String>> rows = new ArrayList<>();

    /** The columns after the first {@code leftAligned} are aligned on the right. */
    TextTable(int leftAligned) {
        this.leftAligned = leftAligned;
    }

    void add(String... cells) {
        rows.add(Stream.of(cells).map(TextTable::printable).toList());
    }

    private static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(found -> {
            StringBuilder escapes = new StringBuilder();
            found.group()
                    .chars()
                    .forEach(c -> escapes.append("\\u").append(HexFormat.of().toHexDigits((char) c)));
            return Matcher.quoteReplacement(escapes.toString());
        });
    }

    /** Each row is indented, and comes after a line break. */
    @Override
    public String toString() {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            text.append('\n');
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                String padding = " ".repeat(widths[column] - cell.length());
                text.append("  ").append(column < leftAligned ? cell + padding : padding + cell);
            }
        }
        return text.toString();
    }
}
