package org.mpj.runtime;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The ranks' class path and JVM options, arranged so that SLF4J finds one provider: the program's, or else ours. */
record LoggingSetup(List<Path> classPath, List<String> jvmOptions) {
    /** What marks a provider, for SLF4J 2 and for SLF4J 1. */
    private static final List<String> PROVIDER_MARKS =
            List.of("META-INF/services/org.slf4j.spi.SLF4JServiceProvider", "org/slf4j/impl/StaticLoggerBinder.class");

    /** The provider is named as text, since loading it needs Logback, which is optional. */
    private static final List<String> OUR_PROVIDER =
            List.of("-Dslf4j.provider=org.mpj.runtime.rank.RankLogging", "-Dslf4j.internal.verbosity=warn");

    static LoggingSetup choose(List<Path> user, List<Path> library) throws IOException {
        List<Path> withoutOurs = concat(user, withoutLogback(library));
        if (library.stream().noneMatch(LoggingSetup::isLogback) || hasProvider(withoutOurs)) {
            return new LoggingSetup(withoutOurs, List.of());
        }
        // Our SLF4J goes first. One before 2.0.9 would ignore the property and start Logback with its defaults,
        // which print debug lines on standard output.
        List<Path> slf4j =
                library.stream().filter(entry -> isJarOf("slf4j-api", entry)).toList();
        return new LoggingSetup(concat(slf4j, concat(user, library)), OUR_PROVIDER);
    }

    static List<Path> withoutLogback(List<Path> library) {
        return library.stream().filter(entry -> !isLogback(entry)).toList();
    }

    private static boolean hasProvider(List<Path> classPath) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path entry : classPath) {
            urls.add(entry.toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(urls.toArray(URL[]::new), null)) {
            return PROVIDER_MARKS.stream().anyMatch(mark -> loader.findResource(mark) != null);
        }
    }

    private static boolean isLogback(Path entry) {
        return isJarOf("logback-", entry);
    }

    private static boolean isJarOf(String artifact, Path entry) {
        String name = String.valueOf(entry.getFileName());
        return name.startsWith(artifact) && name.endsWith(".jar");
    }

    private static List<Path> concat(List<Path> first, List<Path> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
