package org.mpj.runtime.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The launcher's terminal. A process in the background that reads it is stopped, and a stopped launcher loses its hosts. */
final class Terminal {
    private static final int CHECK_MILLIS = 200;

    // The fields of /proc/self/stat, counted from the one after the program's name.
    private static final int GROUP = 2;
    private static final int DEVICE = 4;
    private static final int FOREGROUND_GROUP = 5;

    private Terminal() {}

    /** Waits while standard input is the terminal and this process is in the background. Only Linux tells. */
    static void awaitForeground() throws InterruptedException {
        while (inBackground()) {
            Thread.sleep(CHECK_MILLIS);
        }
    }

    private static boolean inBackground() {
        try {
            String stat = Files.readString(Path.of("/proc/self/stat"), ISO_8859_1);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return !fields[DEVICE].equals("0")
                    && !fields[GROUP].equals(fields[FOREGROUND_GROUP])
                    && fields[DEVICE].equals(
                            String.valueOf(Files.getAttribute(Path.of("/proc/self/fd/0"), "unix:rdev")));
        } catch (IOException e) {
            return false;
        }
    }
}
