package org.mpj.shm;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Pattern;
import org.mpj.spi.Machine;
import org.mpj.spi.SharedRegions;

/**
 * The file behind a {@link Segment} or a window. It is deleted before its first byte is written, so no kind of exit leaves memory behind.
 * Peers reach it through the owner's descriptor under {@code /proc}, which only a process with the same credentials may follow.
 */
final class SharedFile implements Closeable {
    static final Path OWN_PROCESS = Path.of("/proc/self");

    private static final int ZEROS_BYTES = 64 << 10;

    /** Lines of a process's status. A sandbox such as Landlock shows only in NoNewPrivs. */
    private static final Pattern CREDENTIAL = Pattern.compile("^(Uid|Gid|CapPrm|CapEff|NoNewPrivs):");

    final Address address;

    private final FileChannel channel;

    private SharedFile(Path directory, UUID owner, long bytes, int bellPort) throws IOException {
        Path path = directory.toRealPath().resolve(ShmDirectory.fileName(owner));
        // On Unix, DELETE_ON_CLOSE deletes at once, and does not mind if another process has done so first.
        channel = FileChannel.open(
                path,
                Set.of(CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try {
            clear(channel, 0, bytes);
            address = locate(path.getFileName() + " (deleted)", bellPort);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    static SharedFile create(Path directory, UUID owner, long bytes, int bellPort) throws IOException {
        try {
            return despiteInterrupts(() -> new SharedFile(directory, owner, bytes, bellPort));
        } catch (IOException e) {
            throw new IOException("cannot make a file of " + bytes + " bytes in " + directory + " (" + e + ")", e);
        }
    }

    /** Touching a mapped page that the filesystem has no room for kills the process, so every page is written first. */
    private static void clear(FileChannel file, long from, long bytes) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(ZEROS_BYTES);
        for (long done = 0; done < bytes; ) {
            done += file.write(zeros.clear().limit((int) Math.min(ZEROS_BYTES, bytes - done)), from + done);
        }
    }

    private static Address locate(String file, int bellPort) throws IOException {
        String domain = domain();
        try (DirectoryStream<Path> descriptors =
                Files.newDirectoryStream(OWN_PROCESS.toRealPath().resolve("fd"))) {
            for (Path descriptor : descriptors) {
                Address address = new Address(domain, descriptor.toString(), file, bellPort);
                if (address.isLive()) {
                    // Linux hides the descriptors of a process that has gained privileges, by giving them to root.
                    if (!Files.getOwner(descriptor.getParent()).equals(Files.getOwner(descriptor))) {
                        throw new IOException("other processes may not follow " + descriptor);
                    }
                    // A security module or the umask may forbid what every peer has to do.
                    FileChannel.open(descriptor, READ, WRITE).close();
                    return address;
                }
            }
        }
        throw new IOException("it does not show under " + OWN_PROCESS);
    }

    /**
     * The running kernel, the namespaces that decide what a process id and the loopback address mean, and the credentials.
     * Where those differ, Linux may refuse access in one direction only (see "Ptrace access mode checking" in ptrace(2)),
     * and the other process could not tell.
     */
    private static String domain() throws IOException {
        StringJoiner domain = new StringJoiner(" ");
        domain.add(Machine.ID);
        Files.readAllLines(OWN_PROCESS.resolve("status"), StandardCharsets.ISO_8859_1).stream()
                .filter(CREDENTIAL.asPredicate())
                .forEach(domain::add);
        domain.add(securityLabel());
        for (String namespace : List.of("pid", "net", "user")) {
            domain.add(Files.readSymbolicLink(OWN_PROCESS.resolve("ns").resolve(namespace))
                    .toString());
        }
        return domain.toString();
    }

    private static String securityLabel() {
        try {
            return Files.readString(OWN_PROCESS.resolve("attr/current"), StandardCharsets.ISO_8859_1)
                    .trim();
        } catch (IOException e) {
            return ""; // Neither SELinux nor AppArmor is in use.
        }
    }

    /**
     * Maps a part of a process's file. Empty if its owner has closed it or died. The owner maps its own this way too, since
     * an interrupt would close the channel that keeps the file alive.
     *
     * @param clear whether to fill the part with zeros first, which may make the file longer
     */
    static Optional<ByteBuffer> map(Address address, long from, int bytes, boolean clear) throws IOException {
        return map(address, file -> {
            if (clear) {
                clear(file, from, bytes);
            }
            return file.map(FileChannel.MapMode.READ_WRITE, from, bytes);
        });
    }

    static <T> Optional<T> map(Address address, SharedRegions.Mapper<T> mapper) throws IOException {
        return despiteInterrupts(() -> {
            if (!address.isLive()) {
                if (address.isForbidden()) {
                    throw new AccessDeniedException(address.descriptor());
                }
                return Optional.empty();
            }
            try (FileChannel file = FileChannel.open(Path.of(address.descriptor()), READ, WRITE)) {
                // The number may have passed to another file between the look and the opening.
                if (!address.isLive()) {
                    return Optional.empty();
                }
                return Optional.of(mapper.map(file));
            } catch (IOException e) {
                if (address.isLive()) {
                    throw e;
                }
                return Optional.empty();
            }
        });
    }

    private interface FileWork<T> {
        T run() throws IOException;
    }

    /** An interrupt closes a file channel, and this runs on the program's threads. */
    private static <T> T despiteInterrupts(FileWork<T> work) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return work.run();
                } catch (ClosedByInterruptException e) {
                    interrupted |= Thread.interrupted();
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
