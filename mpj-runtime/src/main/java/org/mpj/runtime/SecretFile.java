package org.mpj.runtime;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.mpj.spi.Secret;

/** The file of {@code --secret-file}. It holds text or any bytes. */
final class SecretFile {
    static final String HOW_TO_MAKE = "make one with: head -c 32 /dev/urandom | base64 >FILE";

    private static final int MIN_BYTES = 16;
    private static final int MAX_BYTES = 64 << 10;

    /** What an editor may add: byte-order marks, the zeros of UTF-16, and white space. Read as ISO 8859-1. */
    private static final Pattern FILLER = Pattern.compile("\\A(\\xEF\\xBB\\xBF|\\xFF\\xFE|\\xFE\\xFF)|[\\x00\\s]");

    private SecretFile() {}

    static Secret read(Path file) throws UsageException {
        byte[] bytes;
        try (InputStream in = new FileInputStream(file.toFile())) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (IOException e) {
            throw new UsageException("cannot read the secret file " + e.getMessage());
        }
        if (bytes.length > MAX_BYTES) {
            throw new UsageException(file + " is too large for a secret; the limit is 64 KiB");
        }
        String secret =
                FILLER.matcher(new String(bytes, StandardCharsets.ISO_8859_1)).replaceAll("");
        if (secret.length() < MIN_BYTES) {
            throw new UsageException("the secret file " + file
                    + (secret.isEmpty() ? " is empty" : " has only " + secret.length())
                    + ", and needs at least " + MIN_BYTES + " characters; " + HOW_TO_MAKE);
        }
        return Secret.derivedFrom(secret.getBytes(StandardCharsets.ISO_8859_1));
    }
}
