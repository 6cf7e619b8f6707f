/** Netty, relocated. The build puts its classes into this module. */
@SuppressWarnings("module") // mpj-transport-tcp is built after this module
module org.mpj.netty {
    requires java.logging;
    requires jdk.unsupported;
    requires org.slf4j;
    requires static jdk.jfr;

    exports org.mpj.internal.io.netty.buffer to org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.channel to org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.channel.nio to org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.channel.socket to org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.channel.socket.nio to org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.util to org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.util.concurrent to org.mpj.transport.tcp;
}
