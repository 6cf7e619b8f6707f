package org.mpj.resilience;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.mpj.suite.StubChannel;
import org.mpj.suite.StubProvider;

/**
 * The real file system, with a hook before and after each operation, for a test to record it or make it fail. Each rank is a host of its own
 * with the NFS client's cache of names at its worst: a name that was missing stays so until its directory is opened. See "Directory entry
 * caching" in nfs(5).
 */
final class WatchedFiles extends StubProvider {
    enum Call {
        MKDIR,
        LIST,
        OPEN,
        WRITE,
        FORCE,
        CLOSE,
        LOCK,
        TRY_LOCK,
        RENAME,
        DELETE
    }

    /** @param path the real one; of a rename, the new name */
    record Event(int rank, Call call, Path path) {
        String name() {
            return String.valueOf(path.getFileName());
        }
    }

    interface Hook {
        void run(Event event) throws IOException;
    }

    private interface Operation<T> {
        T run() throws IOException;
    }

    private record Miss(int rank, Path path) {}

    volatile Hook before = event -> {};
    volatile Hook after = event -> {};

    private final Set<Miss> misses = ConcurrentHashMap.newKeySet();

    /** A path whose operations go through this. */
    Path see(Path real) {
        return (Path) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Path.class}, (proxy, method, arguments) -> {
                    Object[] unwrapped = arguments == null
                            ? null
                            : Stream.of(arguments)
                                    .map(each -> each instanceof Path path ? real(path) : each)
                                    .toArray();
                    Object result = method.getName().equals("getFileSystem") ? mounted : method.invoke(real, unwrapped);
                    return result instanceof Path path ? see(path) : result;
                });
    }

    /** As if that rank's host had looked for the name in vain. */
    void miss(int rank, Path real) {
        misses.add(new Miss(rank, real));
    }

    private static int rank() {
        String thread = Thread.currentThread().getName();
        return thread.equals("mpj-checkpoint") ? 0 : Integer.parseInt(thread.replace("mpj-rank-", ""));
    }

    private static Path real(Path path) {
        return Path.of(path.toString());
    }

    private Path lookUp(Path path) throws NoSuchFileException {
        for (Path name = real(path); name != null; name = name.getParent()) {
            if (!Files.exists(name)) {
                miss(rank(), name);
            }
            if (misses.contains(new Miss(rank(), name))) {
                throw new NoSuchFileException(path.toString());
            }
        }
        return real(path);
    }

    private Path toCreate(Path path) throws NoSuchFileException {
        lookUp(path.getParent());
        misses.remove(new Miss(rank(), real(path)));
        return real(path);
    }

    private <T> T watch(Call call, Path real, Operation<T> operation) throws IOException {
        Event event = new Event(rank(), call, real);
        before.run(event);
        T result = operation.run();
        after.run(event);
        return result;
    }

    @Override
    @SuppressWarnings("StreamResourceLeak") // the caller closes it
    public DirectoryStream<Path> newDirectoryStream(Path directory, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        Path real = lookUp(directory);
        misses.removeIf(miss -> miss.rank == rank() && real.equals(miss.path.getParent()));
        return watch(Call.LIST, real, () -> Files.newDirectoryStream(real));
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        boolean creates =
                options.contains(StandardOpenOption.CREATE) || options.contains(StandardOpenOption.CREATE_NEW);
        Path real = creates ? toCreate(path) : lookUp(path);
        return new Channel(real, watch(Call.OPEN, real, () -> FileChannel.open(real, options)));
    }

    @Override
    public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
        watch(Call.MKDIR, real(directory), () -> Files.createDirectory(toCreate(directory)));
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        watch(Call.RENAME, real(target), () -> Files.move(lookUp(source), toCreate(target), options));
    }

    @Override
    public void delete(Path path) throws IOException {
        watch(Call.DELETE, real(path), () -> Files.deleteIfExists(lookUp(path)));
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
    public Path readSymbolicLink(Path link) throws IOException {
        return Files.readSymbolicLink(lookUp(link));
    }

    private final class Channel extends StubChannel {
        private final Path path;
        private final FileChannel real;

        Channel(Path path, FileChannel real) {
            this.path = path;
            this.real = real;
        }

        @Override
        public int read(ByteBuffer into) throws IOException {
            return real.read(into);
        }

        /** Takes at most 100 bytes, as a write may. */
        @Override
        public int write(ByteBuffer from) throws IOException {
            int bytes = watch(
                    Call.WRITE, path, () -> real.write(from.slice(from.position(), Math.min(100, from.remaining()))));
            from.position(from.position() + bytes);
            return bytes;
        }

        @Override
        public long size() throws IOException {
            return real.size();
        }

        @Override
        public void force(boolean metaData) throws IOException {
            watch(Call.FORCE, path, () -> null);
        }

        @Override
        public FileLock lock(long position, long size, boolean shared) throws IOException {
            return watch(Call.LOCK, path, () -> real.lock(position, size, shared));
        }

        @Override
        public FileLock tryLock(long position, long size, boolean shared) throws IOException {
            return watch(Call.TRY_LOCK, path, () -> real.tryLock(position, size, shared));
        }

        @Override
        protected void implCloseChannel() throws IOException {
            real.close();
            watch(Call.CLOSE, path, () -> null);
        }
    }
}
