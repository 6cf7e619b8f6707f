import org.jspecify.annotations.NullMarked;

/** Frames over shared memory, between the processes of one user on one Linux host. */
@NullMarked
@SuppressWarnings("module") // mpj-runtime is built after this module
module org.mpj.transport.shm {
    requires transitive org.mpj.core;

    exports org.mpj.shm to
            org.mpj.runtime;
}
