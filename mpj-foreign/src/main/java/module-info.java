import org.jspecify.annotations.NullMarked;

/** Memory segments as buffers, for JDK 22 and later. */
@NullMarked
module org.mpj.foreign {
    requires transitive org.mpj.core;
    requires transitive org.mpj.rma;

    exports org.mpj.foreign;
}
