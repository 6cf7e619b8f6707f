package org.mpj.tcp;

import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.util.function.IntConsumer;

/** A selector whose one thread runs the handlers of the channels that are ready. */
interface Selection {
    SelectionKey register(SelectableChannel channel, int interestOps, IntConsumer handler) throws IOException;
}
