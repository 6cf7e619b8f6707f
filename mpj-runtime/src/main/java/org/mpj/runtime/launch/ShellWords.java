package org.mpj.runtime.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Commands as a shell reads them. */
public final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[\\w/.,:=+@-]+");
    private static final Pattern PIECE = Pattern.compile("([^\\s'\"]+)|'([^']*)'|\"([^\"]*)\"|\\s+");

    private ShellWords() {}

    /** A line that sh, csh and fish all cut into exactly these words. */
    public static String quote(List<String> words) {
        return words.stream()
                .map(word -> PLAIN.matcher(word).matches() ? word : "'" + word.replaceAll("['!\\\\]", "'\\\\$0'") + "'")
                .collect(Collectors.joining(" "));
    }

    /** Cuts a line at its spaces, but not within quotes. Nothing is expanded. */
    public static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        boolean inWord = false;
        Matcher piece = PIECE.matcher(line);
        for (int at = 0; at < line.length(); at = piece.end()) {
            if (!piece.region(at, line.length()).lookingAt()) {
                throw new IllegalArgumentException("a quote is not closed in " + line);
            }
            Optional<String> text = Stream.of(1, 2, 3)
                    .map(piece::group)
                    .filter(Objects::nonNull)
                    .findFirst();
            if (text.isPresent()) {
                words.add((inWord ? words.remove(words.size() - 1) : "") + text.get());
            }
            inWord = text.isPresent();
        }
        return words;
    }
}
