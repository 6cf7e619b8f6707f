package org.mpj.runtime.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What each rank runs. Paths are absolute.
 *
 * @param environment the variables to set, beyond those that the rank inherits from its agent
 */
public record Program(
        String mainClass,
        List<String> arguments,
        List<Path> classPath,
        List<String> jvmOptions,
        Map<String, String> environment,
        Path directory,
        String transport) {}
