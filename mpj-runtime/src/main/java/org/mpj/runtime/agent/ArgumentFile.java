package org.mpj.runtime.agent;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;

/**
 * The {@code @file} from which {@code java} reads arguments that a command line would not carry unchanged. The limits are
 * those of Windows, which are the narrowest, and they apply on every system. Other commands stay as they are, so that
 * {@code ps} shows them and they need no temporary folder.
 */
final class ArgumentFile {
    /** Windows allows 32,767 characters, with the path of {@code java}. */
    private static final int MAX_LINE_CHARS = 30_000;

    /** A space and two quotes. */
    private static final int CHARS_AROUND_WORD = 3;

    private ArgumentFile() {}

    /**
     * Whether these arguments need a file. On Windows, {@link ProcessBuilder} does not escape a quote, and {@code java}
     * replaces a word that has {@code *} or {@code ?} with the names of files. See {@code cmdtoargs.c} in the JDK.
     */
    static boolean isNeededFor(List<String> arguments) {
        long chars = 0;
        for (String word : arguments) {
            if (word.contains("\"") || word.contains("*") || word.contains("?")) {
                return true;
            }
            chars += word.length() + CHARS_AROUND_WORD;
        }
        return chars > MAX_LINE_CHARS;
    }

    /**
     * One quoted argument on each line. It escapes bytes, since {@code java} parses the file before it decodes it, and in
     * Shift JIS a letter may end with the byte of a backslash.
     */
    static byte[] content(List<String> arguments, Charset charset) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (String word : arguments) {
            file.write('"');
            for (byte next : word.getBytes(charset)) {
                switch (next) {
                    case 0 -> throw new IOException("an argument or a JVM option holds a null character");
                    case '"', '\\' -> file.write(new byte[] {'\\', next});
                    case '\n' -> file.write(new byte[] {'\\', 'n'});
                    case '\r' -> file.write(new byte[] {'\\', 'r'});
                    default -> file.write(next);
                }
            }
            file.write(new byte[] {'"', '\n'});
        }
        return file.toByteArray();
    }
}
