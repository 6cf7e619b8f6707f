package org.mpj.net;

import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.function.IntConsumer;

/** A selector whose one thread runs the handlers of the channels that are ready. */
public interface ChannelRegistry {
    /** The handler gets the ready operations. Registering a channel again replaces its handler. */
    SelectionKey register(SelectableChannel channel, int interestOps, IntConsumer handler) throws IOException;
}
