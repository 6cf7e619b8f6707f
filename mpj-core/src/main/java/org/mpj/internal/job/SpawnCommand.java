package org.mpj.internal.job;

import java.util.List;
import java.util.Map;

/**
 * One program of a spawned world, as far as it differs from its parent's.
 *
 * @param directory absolute, or empty for the parent's
 * @param hosts lines of a hostfile, or none for the job's hosts
 */
public record SpawnCommand(
        String mainClass,
        int ranks,
        List<String> arguments,
        String directory,
        List<String> hosts,
        Map<String, String> environment,
        List<String> jvmOptions) {}
