package org.mpj.runtime.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a JVM converts between text and the bytes of arguments, variables and file names. It replaces what does not fit
 * without an error, so a job checks each conversion on the way to a rank.
 *
 * @param origin what has chosen the character set, such as "the locale LC_ALL=C"
 */
public record Encoding(Charset charset, String origin) {
    /** The variables that choose the locale. The first that has a value counts. */
    public static final List<String> VARIABLES = List.of("LC_ALL", "LC_CTYPE", "LANG");

    private static final String PROPERTY = "sun.jnu.encoding";

    /** This JVM's. */
    public static Encoding own() {
        return new Encoding(Charset.forName(System.getProperty(PROPERTY)), locale(System.getenv()));
    }

    /** The one in which this JVM reads variables and starts processes. Java 17 on Unix takes its default for that. */
    public static Encoding forProcesses() {
        Charset standard = Charset.defaultCharset();
        return Runtime.version().feature() == 17 && File.separatorChar == '/' && !standard.equals(own().charset)
                ? new Encoding(standard, "Java 17's file.encoding")
                : own();
    }

    /** That of a JVM with these variables. Only a JVM can tell, since the locale that they name may not be installed. */
    static Encoding forEnvironment(Map<String, String> environment) throws IOException {
        if (locale(environment).equals(own().origin)) {
            return own();
        }
        ProcessBuilder java = new ProcessBuilder(JvmCommand.java(), "-Xmx32m", "-XshowSettings:properties", "-version");
        java.environment().clear();
        java.environment().putAll(environment);
        java.environment().keySet().removeAll(UserOptions.VARIABLES);
        String settings = new String(
                java.redirectErrorStream(true).start().getInputStream().readAllBytes(), ISO_8859_1);
        Matcher name = Pattern.compile(Pattern.quote(PROPERTY) + " = (\\S+)").matcher(settings);
        if (!name.find()) {
            throw new IOException("java does not start under " + locale(environment) + ": " + settings.strip());
        }
        return new Encoding(Charset.forName(name.group(1)), locale(environment));
    }

    /** Reads what {@link #format} has written. */
    public static Encoding parse(String text) {
        String[] parts = text.split(" ", 2);
        return new Encoding(Charset.forName(parts[0]), parts[1]);
    }

    String format() {
        return charset + " " + origin;
    }

    /** Names the first of these texts that was decoded from bytes which this encoding does not have. */
    public Optional<String> damaged(Stream<String> texts) {
        return texts.filter(text -> text.contains("\uFFFD"))
                .findFirst()
                .map(text -> "\"" + text + "\" has bytes that are not valid in " + describe()
                        + "; set LC_ALL to an installed locale with their encoding, such as C.UTF-8");
    }

    /** Names the first of these texts that this encoding cannot express, or gives other bytes than {@code source}. */
    public Optional<String> problem(Stream<String> texts, Encoding source, String host) {
        return texts.filter(text -> !canEncode(text)
                        || (source.canEncode(text)
                                && !Arrays.equals(text.getBytes(charset), text.getBytes(source.charset))))
                .findFirst()
                .map(
                        text -> "on " + host + ", " + describe()
                                + (canEncode(text)
                                        ? " would give \"" + text + "\" other bytes than " + source.describe()
                                                + "; make the two agree"
                                        : " cannot express \"" + text
                                                + "\"; set LC_ALL to a locale that can and is installed there, such as C.UTF-8"));
    }

    static boolean isAscii(String text) {
        return text.chars().allMatch(letter -> letter < 128);
    }

    private boolean canEncode(String text) {
        return isAscii(text) || charset.newEncoder().canEncode(text);
    }

    private String describe() {
        return origin + " (" + charset + ")";
    }

    private static String locale(Map<String, String> environment) {
        return "the locale "
                + VARIABLES.stream()
                        .filter(name -> !environment.getOrDefault(name, "").isEmpty())
                        .map(name -> name + "=" + environment.get(name))
                        .findFirst()
                        .orElse("POSIX");
    }
}
