package org.mpj.suite;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DSYNC;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.AccessMode;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileStoreAttributeView;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One host's mount of the real filesystem, with the caches of Linux's NFS client at their worst. The locks and interrupts are
 * the JDK's own.
 *
 * <ul>
 *   <li>A file's content and size stay cached until a lock is taken.
 *   <li>A write that is neither locked nor synchronous sends whole pages from that cache.
 *   <li>A name that was missing stays so until its folder is opened.
 * </ul>
 */
final class NfsClient extends StubProvider {
    private static final int PAGE = 4096;

    /** Reads and writes that no lock covered. */
    final AtomicInteger unlockedAccesses = new AtomicInteger();

    final AtomicInteger locks = new AtomicInteger();
    final AtomicInteger openChannels = new AtomicInteger();

    /** How many further requests for a lock find that another process holds it. */
    final AtomicInteger conflicts = new AtomicInteger();

    /** Names that lead to another file on this host. */
    final Map<Path, Path> names = new HashMap<>();

    volatile boolean refusesLocks;

    /** Runs before each read or write, with the lock that was last taken on its channel. */
    volatile Hook beforeAccess = lock -> {};

    private final String type;
    private final Map<Path, byte[]> cache = new HashMap<>();
    private final Set<Path> missing = new HashSet<>();

    interface Hook {
        void run(@Nullable FileLock lock) throws IOException;
    }

    NfsClient(String type) {
        this.type = type;
    }

    /** A real path, as this host sees it. */
    Path see(Path real) {
        return (Path) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Path.class}, (proxy, method, arguments) -> {
                    Object result = method.getName().equals("getFileSystem") ? mounted : method.invoke(real, arguments);
                    return result instanceof Path path ? see(path) : result;
                });
    }

    private synchronized Path lookUp(Path path) throws NoSuchFileException {
        Path real = Path.of(path.toString());
        for (Path name = real; name != null; name = name.getParent()) {
            if (!Files.exists(name)) {
                missing.add(name);
            }
        }
        if (missing.stream().anyMatch(real::startsWith)) {
            throw new NoSuchFileException(path.toString());
        }
        return names.getOrDefault(real, real);
    }

    @Override
    @SuppressWarnings("StreamResourceLeak") // the caller closes it
    public synchronized DirectoryStream<Path> newDirectoryStream(
            Path folder, DirectoryStream.Filter<? super Path> filter) throws IOException {
        Path real = lookUp(folder);
        missing.removeIf(name -> real.equals(name.getParent()));
        return Files.newDirectoryStream(real);
    }

    @Override
    public synchronized FileChannel newFileChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        boolean creates = options.contains(CREATE) || options.contains(CREATE_NEW);
        Path real = creates ? Path.of(path.toString()) : lookUp(path);
        FileChannel server = FileChannel.open(real, options);
        missing.remove(real);
        openChannels.incrementAndGet();
        return new Channel(real, server, options.contains(DSYNC));
    }

    private final class Channel extends StubChannel {
        private final Path real;
        private final FileChannel server;
        private final boolean synchronous;
        private @Nullable FileLock lock;

        Channel(Path real, FileChannel server, boolean synchronous) {
            this.real = real;
            this.server = server;
            this.synchronous = synchronous;
        }

        @Override
        public @Nullable FileLock tryLock(long position, long size, boolean shared) throws IOException {
            if (refusesLocks) {
                throw new IOException("No locks available");
            }
            if (conflicts.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                return null;
            }
            locks.incrementAndGet();
            lock = server.tryLock(position, size, shared);
            synchronized (NfsClient.this) {
                cache.remove(real);
            }
            return lock;
        }

        private byte[] cached() throws IOException {
            synchronized (NfsClient.this) {
                byte[] content = cache.get(real);
                if (content == null) {
                    try (InputStream whole = new FileInputStream(real.toFile())) {
                        content = whole.readAllBytes();
                    }
                    cache.put(real, content);
                }
                return content;
            }
        }

        /** Returns whether the lock is still held. */
        private boolean beginAccess(long position, int bytes, boolean writing) throws IOException {
            FileLock held = lock;
            if (held == null
                    || !held.isValid()
                    || (writing && held.isShared())
                    || position < held.position()
                    || position + bytes > held.position() + held.size()) {
                unlockedAccesses.incrementAndGet();
            }
            beforeAccess.run(held);
            return held != null && held.isValid();
        }

        @Override
        public int read(ByteBuffer into, long position) throws IOException {
            byte[] content = cached();
            beginAccess(position, into.remaining(), false);
            server.size(); // heeds an interrupt
            int bytes = (int) Math.min(into.remaining(), content.length - position);
            if (bytes <= 0) {
                return -1;
            }
            into.put(content, (int) position, bytes);
            return bytes;
        }

        @Override
        public int write(ByteBuffer from, long position) throws IOException {
            byte[] before = cached();
            int start = (int) position;
            int bytes = from.remaining();
            boolean exact = beginAccess(position, bytes, true) || synchronous;
            byte[] after = Arrays.copyOf(before, Math.max(before.length, start + bytes));
            from.get(after, start, bytes);
            int first = exact ? start : start / PAGE * PAGE;
            int end = exact ? start + bytes : Math.min(after.length, (start + bytes + PAGE - 1) / PAGE * PAGE);
            server.write(ByteBuffer.wrap(after, first, end - first), first);
            synchronized (NfsClient.this) {
                cache.put(real, after);
            }
            return bytes;
        }

        @Override
        public long size() throws IOException {
            return cached().length;
        }

        @Override
        public FileChannel truncate(long size) throws IOException {
            server.truncate(size);
            synchronized (NfsClient.this) {
                cache.remove(real);
            }
            return this;
        }

        @Override
        public void force(boolean metaData) {}

        @Override
        protected void implCloseChannel() throws IOException {
            openChannels.decrementAndGet();
            server.close();
        }
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        lookUp(path);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> kind, LinkOption... options)
            throws IOException {
        return Files.readAttributes(lookUp(path), kind, options);
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) throws IOException {
        return Files.readAttributes(lookUp(path), names, options);
    }

    @Override
    public void delete(Path path) throws IOException {
        Files.delete(lookUp(path));
    }

    @Override
    public FileStore getFileStore(Path path) {
        return new Store();
    }

    private final class Store extends FileStore {
        @Override
        public String type() {
            return type;
        }

        @Override
        public String name() {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean isReadOnly() {
            throw new UnsupportedOperationException();
        }

        @Override
        public long getTotalSpace() {
            throw new UnsupportedOperationException();
        }

        @Override
        public long getUsableSpace() {
            throw new UnsupportedOperationException();
        }

        @Override
        public long getUnallocatedSpace() {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean supportsFileAttributeView(Class<? extends FileAttributeView> kind) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean supportsFileAttributeView(String name) {
            throw new UnsupportedOperationException();
        }

        @Override
        public <V extends FileStoreAttributeView> V getFileStoreAttributeView(Class<V> kind) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Object getAttribute(String name) {
            throw new UnsupportedOperationException();
        }
    }
}
