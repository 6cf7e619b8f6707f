package org.mpj.runtime;

import java.io.File;
import java.io.IOException;
import java.lang.module.FindException;
import java.lang.module.ModuleFinder;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Class paths as lists of absolute paths, which mean the same in any working directory. */
final class ClassPaths {
    private ClassPaths() {}

    /** Reads a class path as {@code java} does: an empty entry is this directory, and {@code dir/*} its jars. */
    static List<Path> parse(String classPath) throws IOException {
        List<Path> entries = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            if (entry.equals("*") || entry.endsWith("/*") || entry.endsWith(File.separator + "*")) {
                entries.addAll(jarsIn(Path.of(entry.substring(0, entry.length() - 1))));
            } else {
                entries.add(Path.of(entry).toAbsolutePath());
            }
        }
        return entries;
    }

    /** The jars and folders of the modules on a module path. */
    static List<Path> modulesOn(String modulePath) throws IOException {
        try {
            return ModuleFinder.of(parse(modulePath).toArray(Path[]::new)).findAll().stream()
                    .map(module -> Path.of(module.location().orElseThrow()))
                    .sorted()
                    .toList();
        } catch (FindException e) {
            throw new IOException("cannot read the module path: " + e.getMessage(), e);
        }
    }

    /** Whether a tool such as Maven has loaded the library into its own JVM, with a class loader for the program. */
    static boolean isHosted() {
        return !ClassLoader.getSystemClassLoader().equals(ClassPaths.class.getClassLoader());
    }

    /** All that the program in this JVM loads classes from, the library among it. A hosting tool's jars are left out. */
    static List<Path> library() throws IOException {
        Set<Path> entries = new LinkedHashSet<>();
        if (!isHosted()) {
            String classes = System.getProperty("java.class.path");
            String modules = System.getProperty("jdk.module.path");
            entries.addAll(classes.isEmpty() && modules != null ? List.of() : parse(classes));
            entries.addAll(modules == null ? List.of() : modulesOn(modules));
        }
        addEntries(ClassPaths.class.getClassLoader(), entries);
        addEntries(Thread.currentThread().getContextClassLoader(), entries);
        return List.copyOf(entries);
    }

    /** A loader's parents come first, as they do when it loads a class. */
    private static void addEntries(@Nullable ClassLoader loader, Set<Path> entries) throws IOException {
        if (loader != null) {
            addEntries(loader.getParent(), entries);
        }
        if (loader instanceof URLClassLoader withUrls) {
            for (URL url : withUrls.getURLs()) {
                entries.add(fileOf(url));
            }
        }
    }

    private static Path fileOf(URL url) throws IOException {
        if (!url.getProtocol().equals("file")) {
            throw new IOException("a new JVM cannot load classes from " + url + "; unpack a Spring Boot jar with"
                    + " java -Djarmode=tools -jar app.jar extract, and run the jar that this makes");
        }
        try {
            return Path.of(url.toURI());
        } catch (URISyntaxException e) {
            return new File(url.getPath()).toPath(); // File.toURL does not escape spaces
        }
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static List<Path> jarsIn(Path directory) throws IOException {
        TreeSet<Path> jars = new TreeSet<>();
        if (Files.isDirectory(directory)) {
            try (DirectoryStream<Path> found = Files.newDirectoryStream(directory.toAbsolutePath(), "*.{jar,JAR}")) {
                found.forEach(jars::add);
            }
        }
        return List.copyOf(jars);
    }
}
