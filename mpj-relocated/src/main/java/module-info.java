/** Netty, picocli, Logback and ASM, relocated. The build puts their classes into this module. */
@SuppressWarnings("module") // the modules that use this one are built after it
module org.mpj.relocated {
    requires java.logging;
    requires jdk.unsupported;
    requires org.slf4j;
    requires static jdk.jfr;

    exports org.mpj.internal.io.netty.buffer to
            org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.channel to
            org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.channel.nio to
            org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.channel.socket to
            org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.channel.socket.nio to
            org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.handler.codec to
            org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.handler.ssl to
            org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.util to
            org.mpj.transport.tcp;
    exports org.mpj.internal.io.netty.util.concurrent to
            org.mpj.transport.tcp;
    exports org.mpj.internal.asm to
            org.mpj.runtime;
    exports org.mpj.internal.picocli to
            org.mpj.runtime;
    exports org.mpj.internal.ch.qos.logback.classic to
            org.mpj.runtime;
    exports org.mpj.internal.ch.qos.logback.classic.spi to
            org.mpj.runtime;
    exports org.mpj.internal.ch.qos.logback.core to
            org.mpj.runtime;
    exports org.mpj.internal.ch.qos.logback.core.spi to
            org.mpj.runtime;
}
