package org.mpj.spi;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** The machine that this process runs on. */
public final class Machine {
    /** Tells the running kernel from all others, on Linux. Empty elsewhere. */
    public static final String ID = bootId();

    private Machine() {}

    private static String bootId() {
        try {
            return Files.readAllLines(Path.of("/proc/sys/kernel/random/boot_id"))
                    .get(0);
        } catch (IOException e) {
            return "";
        }
    }

    /** The name of this machine. Linux gives it directly; the portable call resolves it too, which can stall or fail. */
    public static String name() {
        Path linux = Path.of("/proc/sys/kernel/hostname");
        try {
            return Files.exists(linux)
                    ? Files.readAllLines(linux).get(0)
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            return InetAddress.getLoopbackAddress().getHostName();
        }
    }
}
