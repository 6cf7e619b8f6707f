package org.mpj.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.mpj.runtime.agent.Program;
import org.mpj.runtime.rank.Failures;

/** A program given as source. It is compiled once for all ranks, into a jar that travels to their hosts. */
final class SourceFile {
    private SourceFile() {}

    /** Compiles the file, and those beside it that it uses. The main class has the file's name, or is its first. */
    static EntryPoint compile(Path source, List<Path> classPath) throws LaunchException, IOException {
        if (!Files.isRegularFile(source)) {
            throw new LaunchException("cannot find the source file " + source);
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new LaunchException(
                    "running " + source + " needs a JDK, but " + System.getProperty("java.home") + " has no compiler");
        }
        StringWriter diagnostics = new StringWriter();
        Map<String, ByteArrayOutputStream> compiled = new LinkedHashMap<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8)) {
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
            files.setLocationFromPaths(
                    StandardLocation.SOURCE_PATH,
                    List.of(source.toAbsolutePath().resolveSibling(".")));

            List<String> options = List.of("-proc:none", "-g");
            if (!compiler.getTask(
                            diagnostics,
                            inMemory(files, compiled),
                            null,
                            options,
                            null,
                            files.getJavaFileObjects(source))
                    .call()) {
                throw new LaunchException("cannot compile " + source + "\n"
                        + diagnostics.toString().stripTrailing()
                        + (diagnostics.toString().contains("package mpi does not exist") ? Failures.API_HINT : ""));
            }
        }
        List<String> topLevel =
                compiled.keySet().stream().filter(name -> !name.contains("$")).toList();
        String mainClass = topLevel.stream()
                .filter(name -> source.endsWith(name.substring(name.lastIndexOf('.') + 1) + ".java"))
                .findFirst()
                .or(() -> topLevel.stream().findFirst())
                .orElseThrow(() -> new LaunchException(source + " declares no class"));
        return new EntryPoint(mainClass, List.of(Program.COMPILED), List.of(), jar(compiled));
    }

    private static JavaFileManager inMemory(JavaFileManager files, Map<String, ByteArrayOutputStream> classes) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return classes.computeIfAbsent(className, name -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }

    private static byte[] jar(Map<String, ByteArrayOutputStream> classes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes)) {
            for (Map.Entry<String, ByteArrayOutputStream> each : classes.entrySet()) {
                jar.putNextEntry(new JarEntry(each.getKey().replace('.', '/') + ".class"));
                each.getValue().writeTo(jar);
            }
        }
        return bytes.toByteArray();
    }
}
