package org.mpj.runtime.rank;

/** Sets up this JVM's logging. It loads nothing of SLF4J or Logback, which start with the first logger. */
public final class Logging {
    /** Names the one provider that SLF4J is to use. If it is empty, SLF4J searches as usual. */
    public static final String PROVIDER_PROPERTY = "slf4j.provider";

    /** What each line starts with. */
    static volatile String prefix = "rank 0";

    private Logging() {}

    /** Makes SLF4J use {@link LogProvider}, unless SLF4J has started or the user has named a provider. */
    public static void install() {
        if (System.getProperties().putIfAbsent(PROVIDER_PROPERTY, "org.mpj.runtime.rank.LogProvider") == null) {
            System.getProperties().putIfAbsent("slf4j.internal.verbosity", "warn"); // SLF4J would announce the choice
        }
    }

    /** Sets what each line starts with, such as {@code rank 3}. */
    public static void setPrefix(String text) {
        prefix = text;
    }
}
