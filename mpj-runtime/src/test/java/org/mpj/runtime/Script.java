package org.mpj.runtime;

import java.util.List;

/** Puts a shell in front of a command, for what Java cannot set: limits, and bytes that are no text in its locale. */
final class Script {
    private Script() {}

    /** The script finds the command in {@code "$@"}. */
    static ProcessBuilder around(String script, ProcessBuilder command) {
        command.command().addAll(0, List.of("/bin/sh", "-c", script, "sh"));
        return command;
    }
}
