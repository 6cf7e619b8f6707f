package org.mpj.runtime;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.mpj.runtime.agent.Encoding;

/**
 * Reads for {@code mpjava} what a shell cannot, and prints it as words that are quoted for one. Its arguments are
 * {@code manifest} and a jar, for the JVM options that the jar asks for, or {@code quote} and the words themselves.
 */
public final class MpjavaShellHelper {
    private MpjavaShellHelper() {}

    /** Prints the words on one line. */
    public static void main(String[] args) {
        Optional<String> damaged = Encoding.own().damaged(Stream.of(args));
        if (damaged.isPresent()) {
            System.err.println("mpjava: " + damaged.get());
            System.exit(1);
        }
        try {
            List<String> words = args[0].equals("manifest")
                    ? EntryPoint.ofJar(Path.of(args[1])).jvmOptions()
                    : List.of(args).subList(1, args.length);
            words.forEach(word -> System.out.print(" '" + word.replace("'", "'\\''") + "'"));
        } catch (LaunchException e) {
            // Mpjava finds the same fault, and reports it as a rank.
        }
    }
}
