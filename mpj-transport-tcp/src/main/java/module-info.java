import org.jspecify.annotations.NullMarked;

/** Frames over TCP, through Netty. */
@NullMarked
@SuppressWarnings("module") // mpj-runtime is built after this module
module org.mpj.transport.tcp {
    requires transitive org.mpj.core;
    requires io.netty.buffer;
    requires io.netty.common;
    requires io.netty.transport;
    requires jdk.net;
    requires org.slf4j;

    exports org.mpj.tcp to
            org.mpj.runtime;
}
