package org.mpj.runtime.control;

import java.io.IOException;
import org.mpj.internal.job.Channel;
import org.mpj.spi.Secret;

/**
 * The connection between two leaders through a {@link PortListener}.
 *
 * @param isFirst whether this is the end that accepted
 */
public record LeaderChannel(ControlConnection connection, boolean isFirst) implements Channel {
    /** One end writes first and the other reads first, so that no size can block both. */
    @Override
    public byte[] exchange(byte[] mine) throws IOException {
        try {
            if (isFirst) {
                connection.send(byte[].class, mine);
            }
            byte[] theirs = connection.receive(byte[].class);
            if (!isFirst) {
                connection.send(byte[].class, mine);
            }
            return theirs;
        } catch (IOException e) {
            throw new IOException(
                    "the other group has gone in the middle of the meeting: "
                            + ControlConnection.explain(e, "it hung up"),
                    e);
        }
    }

    @Override
    public Secret seal() {
        return connection.secret();
    }

    @Override
    public boolean isRemote() {
        return connection.isRemote();
    }

    @Override
    public void close() {
        connection.close();
    }
}
