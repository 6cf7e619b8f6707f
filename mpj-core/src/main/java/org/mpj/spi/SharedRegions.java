package org.mpj.spi;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.Optional;

/** Memory that the processes of one host can all map, for windows. Its methods may block, and any thread calls them without the progress lock. */
public interface SharedRegions {
    /**
     * Makes a region of zeros, which this process owns. Every page of it exists, so no access can fail later. No kind of exit leaves it behind.
     *
     * @throws IOException if there is no room
     */
    Region create(long bytes) throws IOException;

    /** How much more there is room for. */
    long freeBytes();

    /** The region at an {@link Region#address()}, or empty if this process cannot reach it. */
    Optional<Region> open(byte[] address);

    /** Turns a region's file into memory. */
    interface Mapper<T> {
        T map(FileChannel file) throws IOException;
    }

    /** One process's handle on a region. */
    interface Region {
        /** What another process needs to open it. */
        byte[] address();

        /**
         * Maps some of it. The mapping lasts until the garbage collector takes the result.
         *
         * @throws IOException if its owner has closed it or died
         */
        <T> T map(Mapper<T> mapper) throws IOException;

        /** False once its owner has closed it or died. */
        boolean isOwnerAlive();

        /** Says that this process has dropped all its mappings. The memory is freed once all processes have. */
        void close();
    }
}
