import org.jspecify.annotations.NullMarked;

/** Frames over TCP, which between hosts go through Netty and TLS. */
@NullMarked
@SuppressWarnings("module") // mpj-runtime is built after this module
module org.mpj.transport.tcp {
    requires transitive org.mpj.core;
    requires jdk.net;
    requires org.mpj.relocated;
    requires org.slf4j;

    exports org.mpj.net to
            org.mpj.runtime;
    exports org.mpj.tcp to
            org.mpj.runtime;
}
