package org.mpj.runtime;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A new tmpfs at a directory, in a mount namespace that only one job sees. */
record SmallFilesystem(Path directory, String mountOptions) {
    /** Runs a job to its end, or skips the test if the system allows no such namespace. */
    Run finish(ProcessBuilder job) throws Exception {
        List<String> prefix = List.of(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o \"$1\" none \"$2\" && shift 2 && exec \"$@\"",
                "sh",
                mountOptions,
                directory.toString());
        ProcessBuilder trial = new ProcessBuilder(
                Stream.concat(prefix.stream(), Stream.of("true")).toList());
        assumeTrue(Run.finish(trial).exitCode() == 0, "this system allows no user namespaces");
        job.command().addAll(0, prefix);
        return Run.finish(job);
    }
}
