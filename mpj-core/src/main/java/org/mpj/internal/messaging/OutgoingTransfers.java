package org.mpj.internal.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.progress.Fault;

/** The transfers to one peer. Their headers go in order; the data of those that the peer has cleared goes when no header waits. */
final class OutgoingTransfers {
    /** So that a long transfer leaves time to read. */
    private static final int FRAGMENTS_PER_TURN = 8;

    private final Connection connection;

    /** Only the first may be partly written. */
    private final ArrayDeque<OutgoingTransfer> queued = new ArrayDeque<>();

    private final LongMap<OutgoingTransfer> unanswered = new LongMap<>();
    private final ArrayDeque<OutgoingTransfer> cleared = new ArrayDeque<>();

    OutgoingTransfers(Connection connection) {
        this.connection = connection;
    }

    void add(OutgoingTransfer transfer) {
        transfer.id = 0;
        transfer.written = 0;
        queued.add(transfer);
    }

    /** Writes what the link has room for. */
    void write() {
        for (OutgoingTransfer next; (next = queued.peek()) != null; ) {
            if (next.id == 0) {
                OutgoingTransfer.Body body = next.writeHeader(connection);
                if (body == null) {
                    break;
                }
                next.id = connection.framesSent();
                if (body == OutgoingTransfer.Body.ON_REQUEST) {
                    next.awaitsAnswer = true;
                    unanswered.put(next.id, queued.remove());
                    continue;
                }
                next.written = body == OutgoingTransfer.Body.INCLUDED ? next.bytes : 0;
            }
            if (next.written == next.bytes) {
                queued.remove().finish(null);
            } else if (!writeFragment(next)) {
                break;
            }
        }
        for (int turn = 0; turn < FRAGMENTS_PER_TURN && !cleared.isEmpty(); turn++) {
            OutgoingTransfer next = cleared.element();
            if (!writeFragment(next)) {
                break;
            }
            if (next.written == next.bytes) {
                removeCleared().finish(null);
            }
        }
    }

    private OutgoingTransfer removeCleared() {
        connection.messenger.transfersUnderWay--;
        return cleared.remove();
    }

    private boolean writeFragment(OutgoingTransfer transfer) {
        if (transfer.unreadable != null) {
            return writeAbort(transfer, transfer.unreadable);
        }
        long left = transfer.bytes - transfer.written;
        int length =
                left <= connection.maxFrameBytes() - Frames.DATA_HEADER_BYTES ? (int) left : connection.fragmentBytes;
        WireBuffer out = connection.claim(Frames.DATA_HEADER_BYTES + length);
        if (out == null) {
            return false;
        }
        int index = out.bytes.position();
        out.bytes
                .putLong(index, Frames.word(Frames.DATA, transfer.id))
                .putLong(index + Frames.OFFSET_AT, transfer.written);
        if (transfer.packNext(out, index + Frames.DATA_HEADER_BYTES, length)) {
            connection.commit();
            transfer.written += length;
        } else {
            connection.abortClaim();
        }
        return true;
    }

    private boolean writeAbort(OutgoingTransfer transfer, Fault unreadable) {
        byte[] cause = String.valueOf(unreadable.cause()).getBytes(UTF_8);
        int length = Math.min(cause.length, connection.maxFrameBytes() - Long.BYTES);
        WireBuffer out = connection.claim(Long.BYTES + length);
        if (out == null) {
            return false;
        }
        int index = out.bytes.position();
        out.bytes.putLong(index, Frames.word(Frames.ABORT, transfer.id)).put(index + Long.BYTES, cause, 0, length);
        connection.commit();
        transfer.written = transfer.bytes;
        return true;
    }

    /** Takes a CTS, a SKIP, a DECLINE, a REVOKED or a GAVE_UP. */
    void answered(int kind, long id) throws ProtocolException {
        OutgoingTransfer transfer = unanswered.remove(id);
        if (transfer == null) {
            throw new ProtocolException("it answered a message that was never sent");
        }
        transfer.awaitsAnswer = false;
        if (kind == Frames.CTS) {
            cleared.add(transfer);
            connection.messenger.transfersUnderWay++;
        } else if (kind == Frames.SKIP) {
            transfer.finish(null);
        } else if (kind == Frames.REVOKED) {
            transfer.finish(connection.peer.fault(Fault.Kind.REVOKED, "has found the communicator revoked"));
        } else if (kind == Frames.GAVE_UP) {
            // The fault names no missing rank, since this peer is alive.
            transfer.finish(Fault.of(
                    Fault.Kind.PEER_FAILED,
                    connection.peer
                            + " closed the communicator without receiving the message, after a death or a revocation"));
        } else {
            transfer.finish(
                    connection.peer.fault(Fault.Kind.OTHER, "closed the communicator without receiving the message"));
        }
    }

    /** The peer takes no new transfer. What it has begun to get, or has cleared, still goes to it. */
    void failUnstarted(Fault fault) {
        while (!queued.isEmpty() && queued.getLast().id == 0) {
            queued.removeLast().finish(fault);
        }
        for (OutgoingTransfer transfer : unanswered.removeAll()) {
            transfer.awaitsAnswer = false;
            transfer.finish(fault);
        }
    }

    void failAll(Fault fault) {
        failUnstarted(fault);
        while (!queued.isEmpty() || !cleared.isEmpty()) {
            (queued.isEmpty() ? removeCleared() : queued.remove()).finish(fault);
        }
    }

    boolean hasQueued() {
        return !queued.isEmpty();
    }

    /** Whether {@link #write()} would write something, given room. */
    boolean canWrite() {
        return !queued.isEmpty() || !cleared.isEmpty();
    }

    boolean isEmpty() {
        return !canWrite() && unanswered.isEmpty();
    }

    List<OutgoingTransfer> all() {
        return Stream.of(cleared, unanswered.values(), queued)
                .flatMap(Collection::stream)
                .toList();
    }
}
