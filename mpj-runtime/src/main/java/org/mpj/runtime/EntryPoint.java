package org.mpj.runtime;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Scanner;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;
import org.mpj.runtime.agent.Program;

/**
 * A main class, with the class path entries and JVM options that come with it.
 *
 * @param compiled the jar that {@link Program#COMPILED} stands for, or nothing
 */
@SuppressWarnings("ArrayRecordComponent") // it is never compared
record EntryPoint(String mainClass, List<Path> classPath, List<String> jvmOptions, byte[] compiled) {
    static EntryPoint ofClass(String name) throws LaunchException {
        if (name.endsWith(".jar") && Files.isRegularFile(Path.of(name))) {
            throw new LaunchException(name + " is not a class; to run a jar, write -jar " + name);
        }
        if (name.endsWith(".class") && Files.isRegularFile(Path.of(name))) {
            throw new LaunchException(name + " is a file; name the class without .class, and give its folder with -cp");
        }
        return new EntryPoint(name, List.of(), List.of(), new byte[0]);
    }

    /** Reads a jar's manifest as {@code java -jar} does. The ranks' class loader follows its Class-Path itself. */
    static EntryPoint ofJar(Path jar) throws LaunchException {
        if (!Files.isRegularFile(jar)) {
            throw new LaunchException("cannot find the jar " + jar);
        }
        Attributes attributes;
        try (JarFile file = new JarFile(jar.toFile())) {
            attributes = Objects.requireNonNullElseGet(file.getManifest(), Manifest::new)
                    .getMainAttributes();
        } catch (IOException e) {
            throw new LaunchException("cannot read the jar " + jar + ": " + e.getMessage(), e);
        }
        String mainClass = attributes.getValue(Attributes.Name.MAIN_CLASS);
        if (mainClass == null) {
            throw new LaunchException("the manifest of " + jar + " has no Main-Class; use -cp and name the class");
        }
        List<String> options = new ArrayList<>(grants("--add-opens", attributes.getValue("Add-Opens")));
        options.addAll(grants("--add-exports", attributes.getValue("Add-Exports")));
        return new EntryPoint(mainClass.strip(), List.of(jar.toAbsolutePath()), options, new byte[0]);
    }

    /** As {@code java -m module[/Class]} does. The library's entries are searched after the given ones. */
    static EntryPoint ofModule(String name, List<Path> modules, List<Path> library) throws LaunchException {
        String[] parts = name.split("/", 2);
        ModuleDescriptor module = ModuleFinder.of(
                        ClassPaths.concat(modules, library).toArray(Path[]::new))
                .find(parts[0])
                .orElseThrow(
                        () -> new LaunchException("cannot find the module " + parts[0] + "; check its name and -p"))
                .descriptor();
        String mainClass = parts.length == 2
                ? parts[1]
                : module.mainClass()
                        .orElseThrow(() -> new LaunchException(
                                "the module " + name + " names no main class; write -m " + name + "/CLASS"));
        return new EntryPoint(mainClass, modules, optionsToRun(module), new byte[0]);
    }

    /** The JVM options with which a rank can run the classes of a module on its module path. */
    static List<String> optionsToRun(ModuleDescriptor module) {
        List<String> options = new ArrayList<>(List.of(
                "--add-modules=org.mpj.runtime," + module.name(), "--add-opens=java.base/java.nio=org.mpj.core"));
        // A rank calls main by reflection, and may spawn that of any other package.
        module.packages().stream()
                .sorted()
                .forEach(inside -> options.add("--add-opens=" + module.name() + "/" + inside + "=org.mpj.core"));
        return options;
    }

    private static List<String> grants(String option, @Nullable String packages) {
        return new Scanner(Objects.requireNonNullElse(packages, ""))
                .tokens()
                .map(name -> option + "=" + name + "=ALL-UNNAMED")
                .toList();
    }
}
