package org.mpj.internal.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** This process's standard error. */
public final class StandardError {
    private StandardError() {}

    /** Only Linux tells. */
    public static boolean isTerminal() {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException e) {
            return false;
        }
    }
}
