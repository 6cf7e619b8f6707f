package org.mpj.internal.job;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.ServiceLoader;

/** Finds the calling thread's place in a job. */
public final class Memberships {
    private Memberships() {}

    /** A rank of an in-process job; else a rank that this JVM was started as; else a world of one. */
    public static Membership find() {
        return InProcessJob.membership().or(Memberships::started).orElseGet(Alone::new);
    }

    private static Optional<Membership> started() {
        return ServiceLoader.load(Starter.class, Starter.class.getClassLoader())
                .findFirst()
                .flatMap(Starter::membership);
    }

    /** The name of this machine. Linux gives it directly; the portable call resolves it too, which can stall or fail. */
    public static String localHost() {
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
