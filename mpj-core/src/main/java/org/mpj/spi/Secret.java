package org.mpj.spi;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.UUID;

/** A 256-bit key that admits connections. It is never sent: a {@link Handshake} proves knowledge of it. */
public final class Secret {
    private static final int BYTES = 32;
    private static final String HASH = "SHA-256";
    private static final int BLOCK_BYTES = 64;
    private static final int INNER_PAD = 0x36;
    private static final int OUTER_PAD = 0x5C;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] key;

    private Secret(byte[] key) {
        this.key = key;
    }

    /** Makes a new secret. */
    public static Secret random() {
        return new Secret(randomBytes(BYTES));
    }

    /** The secret that these bytes stand for. It is only as hard to guess as they are. */
    public static Secret derivedFrom(byte[] material) {
        return new Secret(new Secret(new byte[BYTES]).sign(ByteBuffer.wrap(material))); // HKDF-Extract of RFC 5869
    }

    /** Reads what {@link #reveal()} returned. */
    public static Secret parse(String revealed) {
        if (revealed.length() != 2 * BYTES) {
            throw new IllegalArgumentException(
                    "a secret has " + 2 * BYTES + " hexadecimal digits, but this has " + revealed.length());
        }
        return new Secret(HexFormat.of().parseHex(revealed));
    }

    /** The key as text, to hand to a new process through a private channel. */
    public String reveal() {
        return HexFormat.of().formatHex(key);
    }

    /** This secret in a form that only the holders of {@code seal} can read. Masking that form gives this one back. */
    Secret maskedBy(Secret seal, UUID owner) {
        byte[] pad = seal.sign(StandardCharsets.US_ASCII.encode("the key of " + owner));
        for (int i = 0; i < BYTES; i++) {
            pad[i] ^= key[i];
        }
        return new Secret(pad);
    }

    void writeTo(DataOutput out) throws IOException {
        out.write(key);
    }

    static Secret readFrom(DataInput in) throws IOException {
        byte[] key = new byte[BYTES];
        in.readFully(key);
        return new Secret(key);
    }

    /** HMAC-SHA256, as RFC 2104 has it. Finding {@code javax.crypto.Mac}'s provider would double a rank's start. */
    byte[] sign(ByteBuffer message) {
        return hash(OUTER_PAD, ByteBuffer.wrap(hash(INNER_PAD, message)));
    }

    private byte[] hash(int pad, ByteBuffer message) {
        try {
            MessageDigest digest = MessageDigest.getInstance(HASH);
            for (int i = 0; i < BLOCK_BYTES; i++) {
                digest.update((byte) ((i < BYTES ? key[i] : 0) ^ pad));
            }
            digest.update(message);
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java platform has " + HASH + ", but this one refused", e);
        }
    }

    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
