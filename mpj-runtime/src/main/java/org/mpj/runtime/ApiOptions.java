package org.mpj.runtime;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.picocli.CommandLine.Option;
import org.mpj.runtime.rank.RankMain;

/** The part of a command line that is for programs written for the package {@code mpi}. */
final class ApiOptions {
    private static final String MPIJAVA = "mpijava";
    private static final String OPENMPI = "openmpi";

    /** A class that only that API has. */
    private static final Map<String, String> MARKS =
            Map.of(MPIJAVA, "mpi/User_function.class", OPENMPI, "mpi/UserFunction.class");

    @Option(
            names = "--api",
            paramLabel = "mpijava|openmpi",
            description = "Give the program an older API, in the package mpi.")
    private @Nullable String api;

    @Option(
            names = "--leading-args",
            paramLabel = "0|1|3",
            description = "For mpijava: how many arguments come before yours. Default: 3.")
    private @Nullable Integer leadingArgs;

    @Option(names = "-dev", paramLabel = "DEVICE", description = "MPJ Express's option. It only implies --api mpijava.")
    private @Nullable String device;

    private String name() {
        return api != null ? api : device != null ? MPIJAVA : "";
    }

    @Nullable
    String problem() {
        if (api != null && !MARKS.containsKey(api)) {
            return "--api is \"" + api + "\", but must be mpijava or openmpi";
        } else if (leadingArgs != null && !name().equals(MPIJAVA)) {
            return "--leading-args is for --api mpijava";
        }
        return leadingArgs == null || List.of(0, 1, 3).contains(leadingArgs)
                ? null
                : "--leading-args is " + leadingArgs + ", but must be 0, 1 or 3";
    }

    /** The script names the jar. Without the script, it must be on the launcher's class path. */
    List<Path> classPath() throws LaunchException {
        String jar = System.getProperty("org.mpj.api." + name());
        if (jar != null) {
            return List.of(Path.of(jar).toAbsolutePath());
        } else if (!name().isEmpty()
                && ApiOptions.class.getClassLoader().getResource(requireNonNull(MARKS.get(name()))) == null) {
            throw new LaunchException(
                    "--api " + name() + " needs org.mpj:mpj-compat-" + name() + " on the launcher's class path");
        }
        return List.of();
    }

    /** {@code ranks} has the number for each program of the world, which Open MPI's API tells. */
    List<String> jvmOptions(List<Integer> ranks) {
        return switch (name()) {
            case MPIJAVA -> List.of("-D" + RankMain.LEADING_COUNT + "=" + Objects.requireNonNullElse(leadingArgs, 3));
            case OPENMPI ->
                List.of("-Dorg.mpj.programs="
                        + ranks.stream().map(String::valueOf).collect(Collectors.joining(",")));
            default -> List.of();
        };
    }
}
