package org.mpj.runtime.hosts;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the hostfiles of Open MPI, MPICH, MPJ Express and the schedulers, and lists of hosts. */
public final class Hostfile {
    private static final int MAX_BYTES = 16 << 20;
    private static final int MAX_LINE = 2000;

    /** Byte-order marks, and the zeros that UTF-16 puts between the letters. What a hostfile says is ASCII. */
    private static final Pattern FILLER = Pattern.compile("\\A\\x{FFFD}{2}|[\\x00\\x{FEFF}]");

    /** An IPv6 address has several colons, and so needs brackets if a count follows. */
    private static final Pattern HOST = Pattern.compile(
            "(?:(?<user>.+)@)?(?:(?:\\[(?<bracketed>.*)]|(?<name>[^:]*))(?::(?<slots>[^:]*))?|(?<address>[\\p{XDigit}:.]+(?:%\\w+)?))");

    /** Settings of other launchers that say nothing of where ranks go. */
    private static final Set<String> IGNORED =
            Set.of("binding", "ifhn", "map", "boards", "sockets", "cores", "sockets_per_board", "cores_per_socket");

    private Hostfile() {}

    /** Throws {@link IllegalArgumentException} with the file and line of the first thing that is wrong. */
    public static List<Slots> read(Path file) {
        return read(file, Hostfile::entry);
    }

    /** Reads Grid Engine's lines: a host and its slots, then a queue and a core binding, which are ignored. */
    static List<Slots> readGridEngine(Path file) {
        return read(file, line -> pair(line.split(" ", -1), 0));
    }

    private static List<Slots> read(Path file, Function<String, Slots> parser) {
        List<String> lines = text(file).lines().toList();
        List<Slots> entries = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i)
                    .replaceFirst("(?s)#.*", "")
                    .replaceAll("\\h+", " ")
                    .strip();
            try {
                if (!line.isEmpty()) {
                    entries.add(parser.apply(line));
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(file + ", line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        return withSlots(entries, file.toString());
    }

    /** Reads entries such as {@code a:2} and {@code b}. */
    public static List<Slots> parse(List<String> entries) {
        return withSlots(
                entries.stream()
                        .map(text -> {
                            try {
                                return entry(text.strip());
                            } catch (IllegalArgumentException e) {
                                throw new IllegalArgumentException(
                                        "in the hosts " + String.join(",", entries) + ": " + e.getMessage(), e);
                            }
                        })
                        .toList(),
                String.join(",", entries));
    }

    /** Reads LSF's list of hosts and their slots, such as {@code a 2 b 4}. */
    static List<Slots> parseLsf(String list) {
        String[] words = list.strip().split("\\s+", -1);
        List<Slots> entries = new ArrayList<>();
        for (int i = 0; i < words.length; i += 2) {
            entries.add(pair(words, i));
        }
        return withSlots(entries, "it");
    }

    /** The host at this index, with the count that follows it. */
    private static Slots pair(String[] words, int index) {
        Host host = Host.named(words[index]);
        if (index + 1 == words.length) {
            throw new IllegalArgumentException("the number of slots is missing after " + host.name());
        }
        return new Slots(host, number("the slots of " + host.name(), words[index + 1]));
    }

    private static List<Slots> withSlots(List<Slots> entries, String source) {
        if (entries.stream().allMatch(entry -> entry.count() == 0)) {
            throw new IllegalArgumentException(source + " names no host that has a slot");
        }
        return entries;
    }

    private static String text(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IllegalArgumentException(file + " is too large for a hostfile; the limit is 16 MiB");
            }
            return FILLER.matcher(new String(bytes, StandardCharsets.UTF_8)).replaceAll("");
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("cannot find the hostfile " + file, e);
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "cannot read the hostfile " + file + ": "
                            + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage()),
                    e);
        }
    }

    private static Slots entry(String line) {
        if (line.length() > MAX_LINE) {
            throw new IllegalArgumentException("the entry is longer than " + MAX_LINE + " characters");
        }
        String[] words = line.replaceAll(" ?= ?", "=").split(" ", -1);
        Matcher host = HOST.matcher(words[0]);
        if (!host.matches()) {
            throw new IllegalArgumentException("\"" + words[0] + "\" is not a host name");
        }
        Map<String, String> settings = new HashMap<>();
        for (String group : List.of("user", "slots")) {
            if (host.group(group) != null) {
                settings.put(group, host.group(group));
            }
        }
        for (int i = 1; i < words.length; i++) {
            put(words[i], settings);
        }
        String name = Stream.of("name", "bracketed", "address")
                .map(host::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        int most = number(settings, "max_slots", Slots.MAX_RANKS);
        int count = number(settings, "slots", settings.containsKey("max_slots") ? most : 1);
        if (count > most) {
            throw new IllegalArgumentException("there are " + count + " slots, but max_slots is " + most);
        }
        return new Slots(new Host(name, settings.getOrDefault("user", ""), number(settings, "port", 0)), count, most);
    }

    private static void put(String word, Map<String, String> settings) {
        String[] parts = word.split("=", 2);
        String written = parts[0].toLowerCase(Locale.ROOT).replace('-', '_');
        String key = switch (written) {
            case "slots", "count", "cpu" -> "slots";
            case "max_slots", "slots_max", "max_count", "max_cpu" -> "max_slots";
            case "user", "username", "user_name" -> "user";
            case "port" -> "port";
            default -> "";
        };
        if (parts.length < 2 || (key.isEmpty() && !IGNORED.contains(written))) {
            throw new IllegalArgumentException(
                    "cannot read \"" + word + "\"; write one host to a line, as host, host:2 or host slots=2");
        }
        if (!key.isEmpty() && settings.put(key, parts[1]) != null) {
            throw new IllegalArgumentException(key + " is given twice");
        }
    }

    private static int number(Map<String, String> settings, String key, int otherwise) {
        String text = settings.get(key);
        return text == null ? otherwise : number(key, text);
    }

    private static int number(String what, String text) {
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) > Slots.MAX_RANKS) {
            throw new IllegalArgumentException(
                    what + " must be a whole number from 0 to " + Slots.MAX_RANKS + ", but it is \"" + text + "\"");
        }
        return Integer.parseInt(text);
    }
}
