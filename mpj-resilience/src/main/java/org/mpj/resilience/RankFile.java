package org.mpj.resilience;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.internal.access.Handles;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.WireBuffer;
import org.mpj.internal.profile.Profiler;

/**
 * One rank's file in a checkpoint. docs/resilience.md draws the format. Every later release must read version 1, which {@code
 * CheckpointFormatTest} holds it to.
 */
final class RankFile {
    private static final int VERSION = 1;
    private static final byte[] MAGIC = "MPJCKPT\n".getBytes(US_ASCII);
    private static final int PREAMBLE_BYTES = MAGIC.length + 2 * Integer.BYTES;
    private static final int MAX_HEADER_BYTES = 64 << 20;

    /** A chunk stays in the processor's cache between the packing, the checksum and the copy into the kernel. */
    private static final int CHUNK_BYTES = 256 << 10;

    /** @param checkpoint its name, so that files of different checkpoints cannot pass as one */
    record Header(String checkpoint, int rank, RunIdentity run, List<BufferShape> buffers) {
        long dataBytes() {
            return buffers.stream().mapToLong(BufferShape::bytes).sum();
        }
    }

    /** The file is not as it was written. */
    static final class DamagedException extends IOException {
        private static final long serialVersionUID = 1;

        DamagedException(Path file, String how) {
            super("the checkpoint is damaged: " + file + " " + how + "; remove its directory to start again");
        }
    }

    private final WireBuffer chunk =
            new WireBuffer(ByteBuffer.allocateDirect(CHUNK_BYTES).order(ByteOrder.LITTLE_ENDIAN));

    /** Makes a new file, and returns the checksum of its data once all of it is on the disk. */
    int write(Path file, Header header, List<Buf<?>> state) throws IOException {
        CRC32C checksum = new CRC32C();
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            writeFully(channel, encode(header));
            for (Buf<?> buffer : state) {
                Data data = Handles.data(buffer);
                Profiler.addBytes(data);
                for (long at = 0; at < data.bytes(); at += CHUNK_BYTES) {
                    int length = (int) Math.min(CHUNK_BYTES, data.bytes() - at);
                    data.pack(at, chunk, 0, length);
                    checksum.update(chunk.bytes.slice(0, length));
                    writeFully(channel, chunk.bytes.slice(0, length));
                }
            }
            writeFully(channel, ByteBuffer.allocate(Integer.BYTES).putInt(0, (int) checksum.getValue()));
            channel.force(true);
        }
        return (int) checksum.getValue();
    }

    /** Throws unless {@link #read} can fill these buffers. */
    static void requireWritable(List<Buf<?>> state) {
        state.forEach(buffer -> Handles.data(buffer).writable());
    }

    Header readHeader(Path file) throws IOException {
        try (FileChannel channel = open(file)) {
            return readHeader(file, channel);
        }
    }

    /**
     * Reads the data, and returns its checksum. The buffers are those of the header. With none, it only checks the file.
     *
     * @throws DamagedException if the checksum is wrong; any buffers have been written by then
     */
    int read(Path file, @Nullable List<Buf<?>> state) throws IOException {
        CRC32C checksum = new CRC32C();
        try (FileChannel channel = open(file)) {
            List<BufferShape> buffers = readHeader(file, channel).buffers();
            for (int i = 0; i < buffers.size(); i++) {
                for (long at = 0; at < buffers.get(i).bytes(); at += CHUNK_BYTES) {
                    int length = (int) Math.min(CHUNK_BYTES, buffers.get(i).bytes() - at);
                    checksum.update(readFully(file, channel, chunk.bytes.slice(0, length)));
                    if (state != null) {
                        Handles.data(state.get(i)).unpack(at, chunk, 0, length);
                        Profiler.addBytes(length);
                    }
                }
            }
            if (readFully(file, channel, ByteBuffer.allocate(Integer.BYTES)).getInt() != (int) checksum.getValue()) {
                throw new DamagedException(file, "has data that does not match its checksum");
            }
        }
        return (int) checksum.getValue();
    }

    private static FileChannel open(Path file) throws IOException {
        try {
            return FileChannel.open(file);
        } catch (NoSuchFileException e) {
            throw new DamagedException(file, "is missing, or this rank does not see the same directory as rank 0");
        }
    }

    private static ByteBuffer encode(Header header) throws IOException {
        ByteArrayOutputStream fields = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(fields);
        writeText(out, header.checkpoint);
        out.writeInt(header.rank);
        out.writeInt(header.run.ranks());
        out.writeInt(header.run.earlierJobs());
        out.writeInt(header.run.command().size());
        for (String word : header.run.command()) {
            writeText(out, word);
        }
        out.writeInt(header.buffers.size());
        for (BufferShape buffer : header.buffers) {
            writeText(out, buffer.text());
            out.writeLong(buffer.bytes());
        }
        if (fields.size() > MAX_HEADER_BYTES) {
            throw new IOException(
                    "there are too many buffers: describing them takes more than " + (MAX_HEADER_BYTES >> 20) + " MiB");
        }
        ByteBuffer all = ByteBuffer.allocate(PREAMBLE_BYTES + fields.size() + Integer.BYTES);
        all.put(MAGIC).putInt(VERSION).putInt(fields.size()).put(fields.toByteArray());
        return all.putInt(checksum(all.slice(0, all.position()))).flip();
    }

    private static Header readHeader(Path file, FileChannel channel) throws IOException {
        ByteBuffer preamble = readFully(file, channel, ByteBuffer.allocate(PREAMBLE_BYTES));
        int version = preamble.getInt(MAGIC.length);
        int length = preamble.getInt(MAGIC.length + Integer.BYTES);
        if (!preamble.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
            throw new DamagedException(file, "does not begin as a checkpoint does");
        } else if (version != VERSION) {
            throw new IOException(file + " has the format version " + version + ", but this release reads version "
                    + VERSION + "; it is damaged, or from a later release");
        } else if (length < 0 || length > Math.min(MAX_HEADER_BYTES, channel.size())) {
            throw new DamagedException(file, "has a header of an impossible length");
        }
        ByteBuffer all =
                ByteBuffer.allocate(PREAMBLE_BYTES + length + Integer.BYTES).put(preamble);
        readFully(file, channel, all);
        if (all.getInt(PREAMBLE_BYTES + length) != checksum(all.slice(0, PREAMBLE_BYTES + length))) {
            throw new DamagedException(file, "has a header that does not match its checksum");
        }
        Header header = decode(new DataInputStream(new ByteArrayInputStream(all.array(), PREAMBLE_BYTES, length)));
        long expected = all.capacity() + header.dataBytes() + Integer.BYTES;
        if (channel.size() != expected) {
            throw new DamagedException(file, "has " + channel.size() + " bytes, but was written with " + expected);
        }
        return header;
    }

    private static Header decode(DataInputStream in) throws IOException {
        String checkpoint = readText(in);
        int rank = in.readInt();
        int ranks = in.readInt();
        int earlierJobs = in.readInt();
        List<String> command = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            command.add(readText(in));
        }
        List<BufferShape> buffers = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            buffers.add(new BufferShape(readText(in), in.readLong()));
        }
        return new Header(checkpoint, rank, new RunIdentity(ranks, earlierJobs, command), buffers);
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readText(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), UTF_8);
    }

    private static int checksum(ByteBuffer bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }

    private static void writeFully(FileChannel channel, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    /** Fills the rest of a buffer, and flips it. */
    private static ByteBuffer readFully(Path file, FileChannel channel, ByteBuffer into) throws IOException {
        while (into.hasRemaining()) {
            if (channel.read(into) < 0) {
                throw new DamagedException(file, "is cut short");
            }
        }
        return into.flip();
    }
}
