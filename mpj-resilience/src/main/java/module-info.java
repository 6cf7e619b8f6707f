import org.jspecify.annotations.NullMarked;

/** A task pool and restarts from checkpoints, for jobs that survive dead ranks. */
@NullMarked
module org.mpj.resilience {
    requires transitive org.mpj.core;
    requires org.slf4j;

    exports org.mpj.resilience;
}
