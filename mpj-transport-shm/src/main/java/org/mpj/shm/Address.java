package org.mpj.shm;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a process's ring is.
 *
 * @param domain equal for processes that can reach each other's files and bells
 * @param descriptor the owner's link to the file, under {@code /proc}
 * @param file what that link says while the owner has the file open. No other file ever has this name
 */
record Address(String domain, String descriptor, String file, int bellPort) {
    private static final String SEPARATOR = "\0";

    static Address parse(byte[] bytes) {
        String[] parts = new String(bytes, StandardCharsets.UTF_8).split(SEPARATOR, -1);
        return new Address(parts[0], parts[1], parts[2], Integer.parseInt(parts[3]));
    }

    byte[] toBytes() {
        return String.join(SEPARATOR, domain, descriptor, file, Integer.toString(bellPort))
                .getBytes(StandardCharsets.UTF_8);
    }

    /** Whether the owner still has the file open. A process that has died has not, even before it is reaped. */
    boolean isLive() {
        try {
            return Files.readSymbolicLink(Path.of(descriptor)).toString().equals(file);
        } catch (IOException e) {
            return false;
        }
    }
}
