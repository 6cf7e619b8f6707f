package org.mpj.internal.job;

import java.util.Optional;
import java.util.ServiceLoader;
import org.mpj.spi.Settings;

/** Finds the calling thread's place in a job. */
public final class Memberships {
    private static final Optional<Starter> STARTER =
            ServiceLoader.load(Starter.class, Starter.class.getClassLoader()).findFirst();

    private Memberships() {}

    /** A rank of an in-process job; else a rank that this JVM was started as; else a world of one. */
    public static Membership find() {
        return InProcessRank.take()
                .or(() -> STARTER.flatMap(Starter::membership))
                .orElseGet(SingletonMembership::new);
    }

    /** The runtime, for what the core cannot do without it. */
    public static Starter starter() {
        return STARTER.orElseThrow(() -> new IllegalStateException("starting or meeting other jobs needs mpj-runtime"));
    }

    static void endSpawned() {
        STARTER.ifPresent(Starter::endSpawned);
    }

    /** Marks the runtime's properties as read, so that no warning calls them misspelt. */
    public static void markRuntimePropertiesRead(Settings settings) {
        STARTER.ifPresent(starter -> starter.properties().forEach(settings::text));
    }
}
