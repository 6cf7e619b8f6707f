/** A user's program, with a transport of its own. */
module com.example.app {
    requires org.mpj.runtime;

    provides org.mpj.spi.TransportProvider with
            com.example.unix.UnixSockets;
}
