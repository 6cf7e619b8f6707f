package org.mpj.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** A program given as source. It is compiled once for all ranks, into a directory that lasts until it is closed. */
final class SourceFile implements AutoCloseable {
    private final Path source;
    private final Path classes;

    SourceFile(Path source) throws LaunchException, IOException {
        if (!Files.isRegularFile(source)) {
            throw new LaunchException("cannot find the source file " + source);
        }
        this.source = source;
        this.classes = Files.createTempDirectory("mpjrun").toAbsolutePath();
    }

    /** Compiles the file, and those beside it that it uses. The main class has the file's name, or is its first. */
    EntryPoint compile(List<Path> classPath) throws LaunchException, IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new LaunchException(
                    "running " + source + " needs a JDK, but " + System.getProperty("java.home") + " has no compiler");
        }
        StringWriter diagnostics = new StringWriter();
        List<String> compiled = new ArrayList<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
            files.setLocationFromPaths(
                    StandardLocation.SOURCE_PATH,
                    List.of(source.toAbsolutePath().resolveSibling(".")));
            files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
            List<String> options = List.of("-proc:none", "-g");
            if (!compiler.getTask(
                            diagnostics,
                            recording(files, compiled),
                            null,
                            options,
                            null,
                            files.getJavaFileObjects(source))
                    .call()) {
                throw new LaunchException("cannot compile " + source + "\n"
                        + diagnostics.toString().stripTrailing());
            }
        }
        List<String> topLevel =
                compiled.stream().filter(name -> !name.contains("$")).toList();
        String mainClass = topLevel.stream()
                .filter(name -> source.endsWith(name.substring(name.lastIndexOf('.') + 1) + ".java"))
                .findFirst()
                .or(() -> topLevel.stream().findFirst())
                .orElseThrow(() -> new LaunchException(source + " declares no class"));
        return new EntryPoint(mainClass, List.of(classes), List.of());
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> tree = Files.walk(classes)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    private static JavaFileManager recording(JavaFileManager files, List<String> classNames) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String className, JavaFileObject.Kind kind, FileObject sibling)
                    throws IOException {
                classNames.add(className);
                return super.getJavaFileForOutput(location, className, kind, sibling);
            }
        };
    }
}
