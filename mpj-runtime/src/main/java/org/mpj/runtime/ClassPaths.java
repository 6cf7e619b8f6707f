package org.mpj.runtime;

import java.io.File;
import java.io.IOException;
import java.lang.module.FindException;
import java.lang.module.ModuleFinder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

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

    /** All that this JVM loads classes from, the library among it. */
    static List<Path> library() throws IOException {
        String classes = System.getProperty("java.class.path");
        String modules = System.getProperty("jdk.module.path");
        return concat(
                classes.isEmpty() && modules != null ? List.of() : parse(classes),
                modules == null ? List.of() : modulesOn(modules));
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
