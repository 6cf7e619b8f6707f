import org.jspecify.annotations.NullMarked;

/** Unit tests with several ranks. */
@NullMarked
module org.mpj.testing {
    requires transitive org.mpj.runtime;
    requires transitive org.junit.jupiter.api;
    requires java.management;

    exports org.mpj.testing;

    opens org.mpj.testing to
            org.junit.platform.commons;
}
