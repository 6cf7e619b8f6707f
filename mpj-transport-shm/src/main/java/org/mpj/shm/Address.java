package org.mpj.shm;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a {@link SharedFile} is.
 *
 * @param domain equal for processes that can reach each other's files and bells
 * @param descriptor the owner's link to the file, under {@code /proc}
 * @param file how that link ends while the owner has the file open. No other file ever has this name. The folders before
 *     it depend on the reader's root directory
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

    /** Whether the owner of this address can open the other file. */
    boolean reaches(Address other) {
        return other.domain.equals(domain) && !other.isForbidden();
    }

    /** The owner's process id, as {@code /proc} shows it. */
    int pid() {
        return Integer.parseInt(Path.of(descriptor).getName(1).toString());
    }

    /** Whether the owner still has the file open. A process that has died has not, even before it is reaped. */
    boolean isLive() {
        try {
            return Files.readSymbolicLink(Path.of(descriptor)).endsWith(file);
        } catch (IOException e) {
            return false;
        }
    }

    /** Whether the owner runs, and Linux forbids this process to follow its link. */
    boolean isForbidden() {
        Path link = Path.of(descriptor);
        try {
            Files.readSymbolicLink(link);
            return false;
        } catch (IOException e) {
            // The links of a process that has exited are forbidden too, until it is reaped.
            return e instanceof AccessDeniedException
                    && hasMemory(link.resolve("../../statm").normalize());
        }
    }

    private static boolean hasMemory(Path statm) {
        try {
            return !Files.readString(statm).startsWith("0 ");
        } catch (IOException e) {
            return false;
        }
    }
}
