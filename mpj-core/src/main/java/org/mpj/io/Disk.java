package org.mpj.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.memory.Data;

/** One rank's own access to the file, through one buffer. */
final class Disk implements Closeable {
    static final int BUFFER_BYTES = 1 << 20;

    final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);

    private final Path path;
    private final Set<OpenOption> toReopen;
    private final @Nullable Object identity;
    private FileChannel channel;

    Disk(Path path, Set<OpenOption> options) throws IOException {
        this.path = path;
        this.toReopen = withoutCreating(options);
        try {
            this.channel = FileChannel.open(path, options);
        } catch (UnsupportedOperationException | IllegalArgumentException e) {
            throw new IOException("the options are " + options + ": " + e.getMessage(), e);
        }
        this.identity = identityOf(path);
    }

    private static @Nullable Object identityOf(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }

    /** The options for opening the file once more. */
    static Set<OpenOption> withoutCreating(Set<OpenOption> options) {
        Set<OpenOption> rest = new HashSet<>(options);
        rest.removeAll(Set.of(CREATE, CREATE_NEW, TRUNCATE_EXISTING));
        return rest;
    }

    /** Moves a range between the file and memory, with one system call for each piece of the file. */
    void transfer(View.Range range, Data data, boolean writing) {
        for (long done = 0; done < range.bytes(); done += BUFFER_BYTES) {
            int length = (int) Math.min(BUFFER_BYTES, range.bytes() - done);
            if (writing) {
                data.read(done, buffer, 0, length);
            }
            int[] index = {0};
            range.forEachStretch(done, length, (start, bytes, stride, count) -> {
                for (long i = 0; i < count; i++) {
                    transfer(start + i * stride, index[0], (int) bytes, writing);
                    index[0] += (int) bytes;
                }
            });
            if (!writing) {
                data.write(done, buffer, 0, length);
            }
        }
    }

    /** Moves one piece between the file and the buffer. */
    void transfer(long offset, int index, int bytes, boolean writing) {
        use(() -> {
            ByteBuffer piece = buffer.slice(index, bytes);
            while (piece.hasRemaining()) {
                long at = offset + piece.position();
                if ((writing ? channel.write(piece, at) : channel.read(piece, at)) < 0) {
                    throw new EOFException("the file was cut to " + at + " bytes or fewer while it was being read");
                }
            }
            return bytes;
        });
    }

    long size() {
        return use(() -> channel.size());
    }

    void setSize(long bytes) {
        if (bytes > size()) {
            buffer.put(0, (byte) 0);
            transfer(bytes - 1, 0, 1, true);
        } else {
            use(() -> channel.truncate(bytes).size());
        }
    }

    void sync() {
        use(() -> {
            channel.force(true);
            return 0;
        });
    }

    private interface Work {
        long run() throws IOException;
    }

    /** An interrupt closes a channel, but must not end a call. All work here can be done twice. */
    private long use(Work work) {
        boolean interrupted = Thread.interrupted();
        try {
            while (true) {
                try {
                    return work.run();
                } catch (ClosedByInterruptException e) {
                    interrupted |= Thread.interrupted();
                    if (!Objects.equals(identity, identityOf(path))) {
                        throw new IOException("an interrupt has closed the file, and another has taken its name", e);
                    }
                    channel = FileChannel.open(path, toReopen);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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
