package org.mpj.net;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.mpj.spi.Handshake;

/**
 * What one end of a connection tells the other, as the signed payload of the {@link Handshake}.
 *
 * @param id the process that dials
 * @param number 0, except on a rank's connection for frames, where it names the keep-alive connection, and on that to its agent, where it names the process
 * @param plaintext whether this end has turned encryption off. Both must say the same
 * @param fingerprint this end's {@link Tls#fingerprint()} if TLS is to follow, else empty
 */
@SuppressWarnings("ArrayRecordComponent") // it is never compared
public record Hello(UUID id, long number, boolean plaintext, byte[] fingerprint) {
    public static Hello of(UUID id, long number, boolean plaintext, boolean withTls) {
        return new Hello(id, number, plaintext, withTls ? Tls.fingerprint() : new byte[0]);
    }

    /** The listener's answer to this. */
    public Hello reply(long ownNumber) {
        return of(id, ownNumber, plaintext, withTls());
    }

    /** Whether no other connection to the listener is being probed yet. */
    public boolean isFirstConnection() {
        return number == 0;
    }

    public boolean withTls() {
        return fingerprint.length > 0;
    }

    public byte[] toBytes() {
        return ByteBuffer.allocate(Handshake.PAYLOAD_BYTES)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .putLong(number)
                .put((byte) (plaintext ? 1 : 0))
                .put((byte) (withTls() ? 1 : 0))
                .put(fingerprint)
                .array();
    }

    static Hello parse(byte[] payload) {
        ByteBuffer in = ByteBuffer.wrap(payload);
        Hello hello = new Hello(
                new UUID(in.getLong(), in.getLong()),
                in.getLong(),
                in.get() != 0,
                new byte[in.get() != 0 ? Tls.FINGERPRINT_BYTES : 0]);
        in.get(hello.fingerprint);
        return hello;
    }

    /** Checks the other end's hello against this end's setting. Neither end ever gives in to the other. */
    void checkPlaintext(boolean own) throws ProtocolException {
        if (plaintext != own) {
            throw new ProtocolException(
                    (own ? "it encrypts, but this process has" : "this process encrypts, but it has") + " --plaintext ("
                            + Network.PLAINTEXT + "); give that to all sides or to none");
        }
    }
}
