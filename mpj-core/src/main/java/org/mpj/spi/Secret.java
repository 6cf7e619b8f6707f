package org.mpj.spi;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A random 256-bit key that admits connections. It is never sent: a {@link Handshake} proves knowledge of it. */
public final class Secret {
    private static final int BYTES = 32;
    private static final String ALGORITHM = "HmacSHA256";
    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] key;

    private Secret(byte[] key) {
        this.key = key;
    }

    /** Makes a new secret. */
    public static Secret random() {
        return new Secret(randomBytes(BYTES));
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

    byte[] sign(ByteBuffer message) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            mac.update(message);
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java platform has " + ALGORITHM + ", but this one refused", e);
        }
    }

    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
