package org.mpj.internal.job;

import java.net.InetAddress;
import java.net.UnknownHostException;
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

    /** The name of this machine. */
    public static String localHost() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return InetAddress.getLoopbackAddress().getHostName();
        }
    }
}
