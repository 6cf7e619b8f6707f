package org.mpj.internal.job;

import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Settings;

/** Finds the calling thread's place in a job. */
public final class Memberships {
    private static final Optional<Starter> STARTER =
            ServiceLoader.load(Starter.class, Starter.class.getClassLoader()).findFirst();

    private static volatile @Nullable List<String> command;

    private Memberships() {}

    /** For a main class of the library's, which runs the program's: these are that class and its arguments. */
    public static void setCommand(String... words) {
        command = List.of(words);
    }

    /** The JVM's own record of its command cannot tell a space in an argument from one between two. */
    static List<String> command() {
        List<String> exact = command;
        return exact != null
                ? exact
                : List.of(System.getProperty("sun.java.command", "").split(" ", -1));
    }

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
