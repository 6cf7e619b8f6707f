package org.mpj.foreign;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Random;

/** The kinds of segment. */
enum Memory {
    NATIVE,
    UNALIGNED_NATIVE,
    MAPPED,
    BYTE_ARRAY,
    UNALIGNED_BYTE_ARRAY,
    DOUBLE_ARRAY,
    UNALIGNED_SHORT_ARRAY;

    MemorySegment zeros(int bytes) {
        return switch (this) {
            case NATIVE -> Arena.ofAuto().allocate(bytes, 8);
            case UNALIGNED_NATIVE -> Arena.ofAuto().allocate(bytes + 3, 8).asSlice(3);
            case MAPPED -> sparseFile(bytes, Arena.ofAuto());
            case BYTE_ARRAY -> MemorySegment.ofArray(new byte[bytes]);
            case UNALIGNED_BYTE_ARRAY ->
                MemorySegment.ofArray(new byte[bytes + 9]).asSlice(5, bytes);
            case DOUBLE_ARRAY ->
                MemorySegment.ofArray(new double[bytes / 8 + 1]).asSlice(0, bytes);
            case UNALIGNED_SHORT_ARRAY ->
                MemorySegment.ofArray(new short[bytes / 2 + 2]).asSlice(1, bytes);
        };
    }

    MemorySegment copyOf(byte[] bytes) {
        return copyOf(MemorySegment.ofArray(bytes));
    }

    MemorySegment copyOf(MemorySegment source) {
        return zeros((int) source.byteSize()).copyFrom(source);
    }

    /** Only the pages that are touched take any room. */
    static MemorySegment sparseFile(long bytes, Arena arena) {
        try (FileChannel file = FileChannel.open(Files.createTempFile("segment", ""), READ, WRITE, DELETE_ON_CLOSE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] randomBytes(int count, long seed) {
        byte[] bytes = new byte[count];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    static byte[] bytesOf(MemorySegment memory) {
        return memory.toArray(JAVA_BYTE);
    }
}
