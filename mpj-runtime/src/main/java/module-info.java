import org.jspecify.annotations.NullMarked;

/** Starts and wires jobs. A program that requires this module has all of MPJ. */
@NullMarked
module org.mpj.runtime {
    requires transitive org.mpj.core;
    requires transitive org.mpj.resilience;
    requires transitive org.mpj.rma;
    requires transitive org.mpj.topology;
    requires org.mpj.collectives;
    requires org.mpj.relocated;
    requires org.mpj.transport.shm;
    requires org.mpj.transport.tcp;
    requires java.compiler;
    requires java.management;
    requires org.slf4j;
    requires static java.instrument;

    exports org.mpj.runtime.instrument to
            java.instrument;
    exports org.mpj.runtime.rank to
            org.slf4j;

    // For the encoding of control records.
    opens org.mpj.runtime.agent to
            org.mpj.core;
    opens org.mpj.runtime.control to
            org.mpj.core;
    opens org.mpj.runtime.launch to
            org.mpj.core;
    opens org.mpj.runtime.pmi to
            org.mpj.core;
    opens org.mpj.runtime to
            org.mpj.relocated;

    uses org.mpj.spi.TransportProvider;
    uses org.slf4j.spi.SLF4JServiceProvider;

    provides org.mpj.internal.job.Starter with
            org.mpj.runtime.RuntimeStarter;
}
