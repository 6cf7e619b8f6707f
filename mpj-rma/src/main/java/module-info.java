import org.jspecify.annotations.NullMarked;

/** One-sided windows. */
@NullMarked
@SuppressWarnings("module") // mpj-foreign is built after this module
module org.mpj.rma {
    requires transitive org.mpj.core;
    requires org.slf4j;

    exports org.mpj.rma;
    exports org.mpj.internal.rma to
            org.mpj.foreign;
    exports org.mpj.internal.rma.access to
            org.mpj.foreign;
}
