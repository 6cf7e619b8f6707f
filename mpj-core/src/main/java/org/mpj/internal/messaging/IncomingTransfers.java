package org.mpj.internal.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.progress.Fault;

/** The transfers from one peer whose data is still to come, by id; and the answers to those that wait for one. */
public final class IncomingTransfers {
    private final Connection connection;
    private final LongMap<IncomingTransfer> expected = new LongMap<>();

    IncomingTransfers(Connection connection) {
        this.connection = connection;
    }

    /** Says where the rest of a transfer's data goes. */
    public void expect(long id, IncomingTransfer target) {
        Fault ended = connection.ended;
        if (ended != null) {
            target.fail(ended);
        } else {
            expected.put(id, target);
            connection.messenger.transfersUnderWay++;
        }
    }

    /** Asks for the data of a transfer that waits for an answer. There must be some. */
    public void clearToSend(long id, IncomingTransfer target) {
        connection.sendControl(Frames.CTS, id);
        expect(id, target);
    }

    /** Completes a transfer that waits for an answer, without its data. */
    public void skip(long id) {
        connection.sendControl(Frames.SKIP, id);
    }

    /** Fails a transfer that waits for an answer, with a fault of this kind. */
    public void decline(long id, Fault.Kind why) {
        if (connection.messenger.ended() == null) { // else the goodbye says it
            int answer = switch (why) {
                case REVOKED -> Frames.REVOKED;
                case PEER_FAILED -> Frames.GAVE_UP;
                default -> Frames.DECLINE;
            };
            connection.sendControl(answer, id);
        }
    }

    void handleData(long word, WireBuffer in, int index, int bytes) throws ProtocolException {
        int length = bytes - Frames.DATA_HEADER_BYTES;
        IncomingTransfer target = expected.get(Frames.value(word));
        if (target == null
                || length <= 0
                || in.bytes.getLong(index + Frames.OFFSET_AT) != target.received()
                || length > target.bytes() - target.received()) {
            throw new ProtocolException("a fragment belongs to no message");
        }
        if (length == target.bytes() - target.received()) {
            expected.remove(Frames.value(word));
            connection.messenger.transfersUnderWay--;
            if (connection.messenger.ended() != null) {
                connection.writeSoon(); // a rank that is leaving has waited for this
            }
        }
        target.takeFragment(in, index + Frames.DATA_HEADER_BYTES, length);
    }

    void handleAbort(long word, WireBuffer in, int index, int bytes) throws ProtocolException {
        if (Frames.value(word) == 0) {
            return;
        }
        IncomingTransfer target = expected.remove(Frames.value(word));
        if (target == null) {
            throw new ProtocolException("an abort belongs to no message");
        }
        connection.messenger.transfersUnderWay--;
        CharSequence cause = UTF_8.decode(in.bytes.slice(index + Long.BYTES, bytes - Long.BYTES));
        target.fail(connection.peer.fault(Fault.Kind.OTHER, "could not read the message from its buffer: " + cause));
        connection.writeSoon(); // a rank that is leaving has waited for this
    }

    boolean isEmpty() {
        return expected.isEmpty();
    }

    void failAll(Fault fault) {
        for (IncomingTransfer target : expected.removeAll()) {
            connection.messenger.transfersUnderWay--;
            target.fail(fault);
        }
    }
}
