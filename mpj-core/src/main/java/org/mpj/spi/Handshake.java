package org.mpj.spi;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.UUID;

/**
 * Proves to both ends of a new connection that the other knows a {@link Secret}, without sending it. Each end also gives the
 * other a signed payload, whose meaning is up to them. This class makes and checks the three messages; the caller moves them.
 *
 * <pre>
 * listener                                       dialer
 *    challenge: preamble, nonce            --&gt;
 *                                          &lt;--   response: preamble, nonce, payload, signature
 *    welcome:   payload, signature         --&gt;
 * </pre>
 *
 * A signature is the HMAC of the listener's id and of all bytes that both ends have sent before it. So it is of no use in
 * another message or on another connection.
 */
public final class Handshake {
    /** The start of a challenge and of a response: enough to turn a stranger away, by {@link #checkPreamble}. */
    public static final int PREAMBLE_BYTES = 8;

    /** The length of a payload. A shorter one is padded with zeros. */
    public static final int PAYLOAD_BYTES = 64;

    private static final int MAGIC = 0x4D504A21; // "MPJ!"
    private static final int VERSION = 2;
    private static final int ID_BYTES = 16;
    private static final int NONCE_BYTES = 16;
    private static final int SIGNATURE_BYTES = 32;

    /** The length of the listener's first message. */
    public static final int CHALLENGE_BYTES = PREAMBLE_BYTES + NONCE_BYTES;

    /** The length of the listener's last message. */
    public static final int WELCOME_BYTES = PAYLOAD_BYTES + SIGNATURE_BYTES;

    /** The length of the dialer's message. */
    public static final int RESPONSE_BYTES = CHALLENGE_BYTES + WELCOME_BYTES;

    private final Secret secret;
    private final byte[] preambleAndNonce = ByteBuffer.allocate(CHALLENGE_BYTES)
            .putInt(MAGIC)
            .putInt(VERSION)
            .put(Secret.randomBytes(NONCE_BYTES))
            .array();
    private final ByteBuffer transcript =
            ByteBuffer.allocate(ID_BYTES + CHALLENGE_BYTES + RESPONSE_BYTES + WELCOME_BYTES);

    /** Starts either side of one connection to the process {@code listener}, which asks for {@code secret}. */
    public Handshake(Secret secret, UUID listener) {
        this.secret = secret;
        transcript.putLong(listener.getMostSignificantBits()).putLong(listener.getLeastSignificantBits());
    }

    /** Checks the first {@link #PREAMBLE_BYTES} of a challenge or a response. */
    public static void checkPreamble(byte[] message) throws ProtocolException {
        ByteBuffer in = ByteBuffer.wrap(message);
        if (in.getInt() != MAGIC) {
            throw new ProtocolException("it does not speak MPJ's protocol");
        }
        int version = in.getInt();
        if (version != VERSION) {
            throw new ProtocolException("it speaks protocol version " + version + ", not " + VERSION);
        }
    }

    /** The listener's first message. */
    public byte[] challenge() {
        transcript.put(preambleAndNonce);
        return preambleAndNonce.clone();
    }

    /** The dialer's answer to a challenge. */
    public byte[] respond(byte[] challenge, byte[] payload) throws ProtocolException {
        checkPreamble(challenge);
        transcript.put(challenge).put(preambleAndNonce);
        return sign(payload, RESPONSE_BYTES);
    }

    /** Checks a response on the listener's side, and returns the dialer's payload. */
    public byte[] checkResponse(byte[] response) throws ProtocolException {
        checkPreamble(response);
        transcript.put(response, 0, CHALLENGE_BYTES);
        return verify(response);
    }

    /** The listener's last message, once {@link #checkResponse} has passed. */
    public byte[] welcome(byte[] payload) {
        return sign(payload, WELCOME_BYTES);
    }

    /** Checks the listener's last message on the dialer's side, and returns the listener's payload. */
    public byte[] checkWelcome(byte[] welcome) throws ProtocolException {
        return verify(welcome);
    }

    /** Ends a message of this length with a payload and a signature, and returns the message. */
    private byte[] sign(byte[] payload, int messageBytes) {
        transcript.put(ByteBuffer.allocate(PAYLOAD_BYTES).put(payload).array());
        transcript.put(secret.sign(transcript.slice(0, transcript.position())));
        return Arrays.copyOfRange(transcript.array(), transcript.position() - messageBytes, transcript.position());
    }

    private byte[] verify(byte[] message) throws ProtocolException {
        int end = message.length - SIGNATURE_BYTES;
        byte[] payload = Arrays.copyOfRange(message, end - PAYLOAD_BYTES, end);
        if (!MessageDigest.isEqual(sign(payload, message.length), message)) {
            throw new ProtocolException("it does not know the job's secret, or its bytes were changed on the way");
        }
        return payload;
    }
}
