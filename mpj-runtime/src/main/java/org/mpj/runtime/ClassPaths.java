package org.mpj.runtime;

import java.io.File;
import java.io.IOException;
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
            if (entry.equals("*") || entry.endsWith(File.separator + "*")) {
                entries.addAll(jarsIn(Path.of(entry.substring(0, entry.length() - 1))));
            } else {
                entries.add(Path.of(entry).toAbsolutePath());
            }
        }
        return entries;
    }

    /** The launcher's own class path, which holds the library. */
    static List<Path> library() throws IOException {
        return parse(System.getProperty("java.class.path"));
    }

    /** All that this JVM loads classes from, with its module path if it has one. */
    static List<Path> ofThisJvm() throws IOException {
        List<Path> entries = new ArrayList<>(library());
        String modules = System.getProperty("jdk.module.path");
        for (Path entry : modules == null ? List.<Path>of() : parse(modules)) {
            entries.add(entry);
            entries.addAll(jarsIn(entry));
        }
        return entries;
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
