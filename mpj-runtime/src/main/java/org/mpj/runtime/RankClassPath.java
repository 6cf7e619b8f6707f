package org.mpj.runtime;

import static org.mpj.runtime.ClassPaths.concat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The ranks' class path and JVM options, arranged so that SLF4J finds one provider (the program's, or else ours), and so
 * that the ranks can share the launcher's archive of classes if it has one.
 */
record RankClassPath(List<Path> classPath, List<String> jvmOptions) {
    /** What marks a provider, for SLF4J 2 and for SLF4J 1. */
    private static final List<String> PROVIDER_MARKS =
            List.of("META-INF/services/org.slf4j.spi.SLF4JServiceProvider", "org/slf4j/impl/StaticLoggerBinder.class");

    /** What marks a class path that has its own copy of something in the library. A jar need not list its folders. */
    private static final List<String> LIBRARY_MARKS = List.of(
            "org/mpj/",
            "org/slf4j/",
            "ch/qos/",
            "org/jspecify/",
            "org/mpj/Mpj.class",
            "org/slf4j/Logger.class",
            "ch/qos/logback/core/Context.class");

    /** A JVM whose options differ from the archive's uses less of it, and since Java 25 calls that an error. */
    private static final String QUIET_ARCHIVE = "-Xlog:cds=off:stderr";

    private static final List<String> OUR_PROVIDER = provider("RankLogging");

    RankClassPath {
        classPath = classPath.stream().distinct().toList();
    }

    static RankClassPath choose(List<Path> user, List<Path> library, List<String> usersOptions) throws IOException {
        List<Path> withoutOurs = concat(user, withoutLogback(library));
        if (hasLoggingProvider(withoutOurs)) {
            return new RankClassPath(withoutOurs, List.of());
        }
        if (library.stream().noneMatch(RankClassPath::isLogback)) {
            return new RankClassPath(withoutOurs, provider("PlainLogging"));
        }
        if (hasAny(library, List.of("logback.xml"))) { // The launcher runs from the program's own dependencies.
            return new RankClassPath(concat(user, library), List.of());
        }
        // An archive serves only a class path that starts with its own. With no overlap, the order is free.
        String archive = System.getProperty("org.mpj.classes");
        boolean hasOwnCache =
                usersOptions.stream().anyMatch(option -> option.startsWith("-XX:AOT")); // a JVM refuses both
        if (archive != null && !hasOwnCache && !hasAny(user, LIBRARY_MARKS)) {
            return new RankClassPath(
                    concat(library, user),
                    concat(OUR_PROVIDER, List.of("-XX:SharedArchiveFile=" + archive, QUIET_ARCHIVE)));
        }
        // Our SLF4J goes first. One before 2.0.9 would ignore the property and start Logback with its defaults,
        // which print debug lines on standard output.
        List<Path> slf4j =
                library.stream().filter(entry -> isJarOf("slf4j-api", entry)).toList();
        return new RankClassPath(concat(slf4j, concat(user, library)), OUR_PROVIDER);
    }

    /** It is named as text, since loading it needs SLF4J 2 and perhaps Logback, which a program may lack. */
    private static List<String> provider(String simpleName) {
        return List.of("-Dslf4j.provider=org.mpj.runtime.rank." + simpleName, "-Dslf4j.internal.verbosity=warn");
    }

    static boolean hasLoggingProvider(List<Path> classPath) throws IOException {
        return hasAny(classPath, PROVIDER_MARKS);
    }

    static List<Path> withoutLogback(List<Path> library) {
        return library.stream().filter(entry -> !isLogback(entry)).toList();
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

    private static boolean isLogback(Path entry) {
        return isJarOf("logback-", entry);
    }

    private static boolean isJarOf(String artifact, Path entry) {
        String name = String.valueOf(entry.getFileName());
        return name.startsWith(artifact) && name.endsWith(".jar");
    }
}
