package org.mpj.shm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.SharedRegions;

/** Regions that are each a {@link SharedFile}. */
final class FileRegions implements SharedRegions {
    private final Path directory;
    private final Address own;
    private final UnusedMappings unusedMappings;

    /** {@code own} is the address of any file of this process. */
    FileRegions(Path directory, Address own, UnusedMappings unusedMappings) {
        this.directory = directory;
        this.own = own;
        this.unusedMappings = unusedMappings;
    }

    @Override
    public Region create(long bytes) throws IOException {
        // Filling the filesystem to find this out would take long, and fail whoever else needs a page meanwhile.
        long free = freeBytes();
        if (bytes > free) {
            throw new IOException(bytes + " bytes do not fit in " + directory + ", which has " + free + " free");
        }
        SharedFile file = SharedFile.create(directory, UUID.randomUUID(), bytes, own.bellPort());
        return new FileRegion(file.address, file);
    }

    @Override
    public long freeBytes() {
        return directory.toFile().getUsableSpace();
    }

    @Override
    public Optional<Region> open(byte[] address) {
        Address parsed = Address.parse(address);
        return own.reaches(parsed) ? Optional.of(new FileRegion(parsed, null)) : Optional.empty();
    }

    private final class FileRegion implements Region {
        private final Address address;

        /** Null unless this process is the owner. */
        private final @Nullable SharedFile file;

        /** The first mapping stands for all, since they are dropped together. */
        private volatile WeakReference<?> mapping = new WeakReference<>(null);

        private volatile long fileBytes;

        FileRegion(Address address, @Nullable SharedFile file) {
            this.address = address;
            this.file = file;
        }

        @Override
        public byte[] address() {
            return address.toBytes();
        }

        @Override
        public <T> T map(Mapper<T> mapper) throws IOException {
            T mapped = SharedFile.map(address, channel -> {
                        fileBytes = channel.size();
                        return mapper.map(channel);
                    })
                    .orElseThrow(() -> new IOException("its owner has closed it or died"));
            if (mapping.refersTo(null)) {
                mapping = new WeakReference<>(mapped);
            }
            return mapped;
        }

        @Override
        public boolean isOwnerAlive() {
            return address.isLive() || address.isForbidden();
        }

        @Override
        public void close() {
            try (file) {
                unusedMappings.add(mapping, fileBytes);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            unusedMappings.collectIfLarge();
        }
    }
}
