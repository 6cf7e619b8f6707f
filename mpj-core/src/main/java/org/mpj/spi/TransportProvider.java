package org.mpj.spi;

import java.io.IOException;

/** Makes a transport for each process of a job. One from outside MPJ is found by {@link java.util.ServiceLoader}. */
public interface TransportProvider {
    /** The name that selects this transport, and under which its addresses are filed in a {@link Contact}. */
    String name();

    /** Opens the transport. */
    Transport open(Endpoint endpoint) throws IOException;
}
