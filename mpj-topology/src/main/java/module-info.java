import org.jspecify.annotations.NullMarked;

/** Cartesian and graph topologies, and their neighbour collectives. */
@NullMarked
module org.mpj.topology {
    requires transitive org.mpj.core;

    exports org.mpj.topology;
}
