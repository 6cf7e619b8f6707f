package org.mpj.runtime;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tables that {@code --profile} has printed. A row is a map from its table's headings to its cells. */
final class ProfileText {
    private final String text;
    private final List<Map<String, String>> rows = new ArrayList<>();

    ProfileText(String standardError) {
        assertThat(standardError).contains("mpjrun: profile of ");
        text = standardError.substring(standardError.indexOf("mpjrun: profile of "));
        List<String> headings = List.of();
        for (String line : text.lines()
                .skip(1)
                .takeWhile(line -> !line.startsWith("mpjrun: "))
                .toList()) {
            List<String> cells = List.of(line.strip().split("  +"));
            if (line.isEmpty() || headings.isEmpty()) {
                headings = line.isEmpty() ? List.of() : cells;
                continue;
            }
            Map<String, String> row = new HashMap<>(Map.of("name", cells.get(0)));
            for (int i = 0; i < cells.size(); i++) {
                row.put(headings.get(i), cells.get(i));
            }
            rows.add(row);
        }
    }

    /** The rows of a call, a region or a rank. */
    List<Map<String, String>> rows(String name) {
        return rows.stream().filter(row -> name.equals(row.get("name"))).toList();
    }

    Map<String, String> row(String name) {
        assertThat(rows(name)).as(text).hasSize(1);
        return rows(name).get(0);
    }

    double number(String name, String column) {
        return Double.parseDouble(requireNonNull(row(name).get(column), column).replaceAll("[%,]", ""));
    }

    List<String> calls() {
        return rows.stream()
                .filter(row -> row.containsKey("call"))
                .map(row -> row.get("call"))
                .toList();
    }
}
