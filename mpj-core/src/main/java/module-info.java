import org.jspecify.annotations.NullMarked;

/** MPI-style message passing: the API, and the engine behind it. */
@NullMarked
@SuppressWarnings("module") // the modules that the internals are exported to are built after this one
module org.mpj.core {
    requires transitive org.jspecify;
    requires java.management;
    requires org.slf4j;

    exports org.mpj;
    exports org.mpj.io;
    exports org.mpj.spi;
    exports org.mpj.internal.access to
            org.mpj.resilience,
            org.mpj.rma,
            org.mpj.foreign,
            mpj.compat.mpijava,
            mpj.compat.openmpi,
            org.mpj.topology;
    exports org.mpj.internal.comm to
            org.mpj.resilience,
            org.mpj.foreign,
            org.mpj.rma,
            mpj.compat.mpijava,
            mpj.compat.openmpi,
            org.mpj.topology;
    exports org.mpj.internal.coll to
            mpj.compat.mpijava,
            mpj.compat.openmpi,
            org.mpj.topology;
    exports org.mpj.internal.reduce to
            org.mpj.rma,
            mpj.compat.mpijava,
            mpj.compat.openmpi,
            org.mpj.topology;
    exports org.mpj.internal.progress to
            org.mpj.rma,
            org.mpj.topology;
    exports org.mpj.internal.report to
            org.mpj.rma,
            org.mpj.runtime,
            org.mpj.transport.tcp;
    exports org.mpj.internal.inspect to
            org.mpj.rma;
    exports org.mpj.internal.messaging to
            org.mpj.rma;
    exports org.mpj.internal.p2p to
            org.mpj.rma;
    exports org.mpj.internal.inmemory to
            org.mpj.testing;
    exports org.mpj.internal.job to
            org.mpj.resilience,
            org.mpj.runtime,
            org.mpj.testing;
    exports org.mpj.internal.datatype to
            org.mpj.resilience,
            org.mpj.rma,
            org.mpj.foreign,
            mpj.compat.mpijava,
            mpj.compat.openmpi,
            org.mpj.topology;
    exports org.mpj.internal.nfs to
            org.mpj.resilience;
    exports org.mpj.internal.supervision to
            org.mpj.runtime;
    exports org.mpj.internal.profile to
            org.mpj.resilience,
            org.mpj.rma,
            mpj.compat.mpijava,
            org.mpj.runtime;
    exports org.mpj.internal.trace to
            org.mpj.runtime;
    exports org.mpj.internal.schedule to
            org.mpj.rma,
            mpj.compat.mpijava,
            mpj.compat.openmpi,
            org.mpj.collectives,
            org.mpj.topology;

    uses org.mpj.internal.job.Starter;
    uses org.mpj.internal.schedule.Planner.Provider;
}
