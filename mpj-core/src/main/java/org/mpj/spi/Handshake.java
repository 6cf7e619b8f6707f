package org.mpj.spi;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.UUID;

/**
 * Proves to both ends of a new connection that the other knows a {@link Secret}, without sending it. This class makes
 * and checks the three messages; the caller moves them.
 *
 * <pre>
 * listener                                       dialer
 *    challenge: preamble, nonce            --&gt;
 *                                          &lt;--   response: preamble, purpose, dialer's id, nonce, signature
 *    welcome:   signature                  --&gt;
 * </pre>
 *
 * Each signature covers the signer's role, the purpose, both nonces and both ids, so it is of no use on another connection.
 */
public final class Handshake {
    /** The start of a challenge and of a response: enough to turn a stranger away, by {@link #checkPreamble}. */
    public static final int PREAMBLE_BYTES = 8;

    private static final int MAGIC = 0x4D504A21; // "MPJ!"
    private static final int VERSION = 1;
    private static final int ID_BYTES = 16;
    private static final int NONCE_BYTES = 16;
    private static final int SIGNATURE_BYTES = 32;

    /** The length of the listener's first message. */
    public static final int CHALLENGE_BYTES = PREAMBLE_BYTES + NONCE_BYTES;

    /** The length of the dialer's message. */
    public static final int RESPONSE_BYTES = PREAMBLE_BYTES + 1 + ID_BYTES + NONCE_BYTES + SIGNATURE_BYTES;

    /** The length of the listener's last message. */
    public static final int WELCOME_BYTES = SIGNATURE_BYTES;

    private static final byte DIALER = 'D';
    private static final byte LISTENER = 'L';

    private final Secret secret;
    private final UUID listener;
    private final byte[] nonce = Secret.randomBytes(NONCE_BYTES);
    private byte[] welcome = {};
    private byte purpose;

    /** Starts either side of one connection to the process {@code listener}, which asks for {@code secret}. */
    public Handshake(Secret secret, UUID listener) {
        this.secret = secret;
        this.listener = listener;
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
        return preamble(CHALLENGE_BYTES).put(nonce).array();
    }

    /** The dialer's answer to a challenge. What a {@code purpose} means is up to the two ends. */
    public byte[] respond(byte[] challenge, UUID dialer, byte purpose) throws ProtocolException {
        checkPreamble(challenge);
        this.purpose = purpose;
        byte[] listenerNonce = Arrays.copyOfRange(challenge, PREAMBLE_BYTES, CHALLENGE_BYTES);
        welcome = sign(LISTENER, dialer, nonce, listenerNonce);
        return putId(preamble(RESPONSE_BYTES).put(purpose), dialer)
                .put(nonce)
                .put(sign(DIALER, dialer, nonce, listenerNonce))
                .array();
    }

    /** Checks a response on the listener's side, and returns who dialed. */
    public UUID admit(byte[] response) throws ProtocolException {
        checkPreamble(response);
        ByteBuffer in = ByteBuffer.wrap(response).position(PREAMBLE_BYTES);
        purpose = in.get();
        UUID dialer = new UUID(in.getLong(), in.getLong());
        byte[] dialerNonce = new byte[NONCE_BYTES];
        byte[] signature = new byte[SIGNATURE_BYTES];
        in.get(dialerNonce).get(signature);
        check(sign(DIALER, dialer, dialerNonce, nonce), signature);
        welcome = sign(LISTENER, dialer, dialerNonce, nonce);
        return dialer;
    }

    /** What the dialer wants the connection for, once {@link #admit} has passed. */
    public byte purpose() {
        return purpose;
    }

    /** The listener's last message, once {@link #admit} has passed. */
    public byte[] welcome() {
        return welcome.clone();
    }

    /** Checks the listener's last message on the dialer's side. */
    public void checkWelcome(byte[] message) throws ProtocolException {
        check(welcome, message);
    }

    private static void check(byte[] expected, byte[] signature) throws ProtocolException {
        if (!MessageDigest.isEqual(expected, signature)) {
            throw new ProtocolException("it does not know the job's secret");
        }
    }

    private byte[] sign(byte role, UUID dialer, byte[] dialerNonce, byte[] listenerNonce) {
        ByteBuffer signed = preamble(PREAMBLE_BYTES + 2 + 2 * ID_BYTES + 2 * NONCE_BYTES);
        putId(putId(signed.put(role).put(purpose), dialer), listener)
                .put(dialerNonce)
                .put(listenerNonce);
        return secret.sign(signed.flip());
    }

    private static ByteBuffer preamble(int messageBytes) {
        return ByteBuffer.allocate(messageBytes).putInt(MAGIC).putInt(VERSION);
    }

    private static ByteBuffer putId(ByteBuffer out, UUID id) {
        return out.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
    }
}
