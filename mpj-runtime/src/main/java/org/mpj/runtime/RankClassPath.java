package org.mpj.runtime;

import static org.mpj.runtime.ClassPaths.concat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.mpj.runtime.rank.Logging;

/**
 * The ranks' class path and JVM options, arranged so that the ranks can share the launcher's archive of classes if it has
 * one, and so that an old SLF4J without a provider loses no warning.
 */
record RankClassPath(List<Path> classPath, List<String> jvmOptions) {
    /** What marks a provider, for SLF4J 2 and for SLF4J 1. */
    private static final List<String> PROVIDER_MARKS =
            List.of("META-INF/services/org.slf4j.spi.SLF4JServiceProvider", "org/slf4j/impl/StaticLoggerBinder.class");

    /** What marks a class path that has its own copy of something in the library. A jar need not list its folders. */
    private static final List<String> LIBRARY_MARKS =
            List.of("org/mpj/", "org/slf4j/", "org/jspecify/", "org/mpj/Mpj.class", "org/slf4j/Logger.class");

    /** A JVM whose options differ from the archive's uses less of it, and since Java 25 calls that an error. */
    private static final String QUIET_ARCHIVE = "-Xlog:cds=off:stderr";

    RankClassPath {
        classPath = classPath.stream().distinct().toList();
    }

    /** Ranks of a {@code multiHost} job get the larger archive, which has Netty and TLS too. */
    static RankClassPath choose(List<Path> user, List<Path> library, List<String> usersOptions, boolean multiHost)
            throws IOException {
        // An archive serves only a class path that starts with its own. With no overlap, the order is free.
        String archive = System.getProperty("org.mpj.classes");
        if (archive != null && multiHost && new File(archive + ".tls").length() > 0) {
            archive += ".tls";
        }
        boolean hasOwnCache =
                usersOptions.stream().anyMatch(option -> option.startsWith("-XX:AOT")); // a JVM refuses both
        if (archive != null && !hasOwnCache && !hasAny(user, LIBRARY_MARKS)) {
            return new RankClassPath(concat(library, user), List.of("-XX:SharedArchiveFile=" + archive, QUIET_ARCHIVE));
        }
        if (hasAny(concat(user, library), PROVIDER_MARKS)) {
            // SLF4J finds that provider itself. Version 2.0.9 would print a line if the property named ours.
            return new RankClassPath(concat(user, library), List.of("-D" + Logging.PROVIDER_PROPERTY + "="));
        }
        // Our SLF4J goes first, since one before 2.0.9 cannot be told its provider.
        List<Path> slf4j = library.stream()
                .filter(entry -> String.valueOf(entry.getFileName()).startsWith("slf4j-api"))
                .toList();
        return new RankClassPath(concat(slf4j, concat(user, library)), List.of());
    }

    private static boolean hasAny(List<Path> classPath, List<String> marks) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path entry : classPath) {
            urls.add(entry.toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
            return marks.stream().anyMatch(mark -> loader.findResource(mark) != null);
        }
    }
}
