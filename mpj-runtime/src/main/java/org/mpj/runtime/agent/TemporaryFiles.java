package org.mpj.runtime.agent;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that an agent writes for its ranks. On Linux each is deleted before it is written, and the ranks reach it
 * through the agent's descriptor, so no kind of exit leaves it behind. Elsewhere its name has the agent's process id,
 * by which the next agent knows what a killed one has left.
 */
final class TemporaryFiles {
    private static final Pattern NAME = Pattern.compile("mpjrun-(\\d{1,18})-\\d+\\.tmp");

    private final Path folder;
    private final Path descriptors;
    private final Map<ByteBuffer, Path> paths = new HashMap<>();
    private final List<FileOutputStream> open = new ArrayList<>();
    private final List<File> named = new ArrayList<>();
    private boolean closed;

    /** @param descriptors {@code /proc/self/fd}, which need not exist */
    TemporaryFiles(Path folder, Path descriptors) {
        this.folder = folder;
        this.descriptors = descriptors;
    }

    /** A file with this content, which the processes of this user can read until {@link #close}. */
    synchronized Path with(byte[] content) throws IOException {
        if (closed) {
            throw new IOException("the job is ending");
        }
        Path path = paths.get(ByteBuffer.wrap(content));
        if (path == null) {
            path = write(content);
            paths.put(ByteBuffer.wrap(content), path);
        }
        return path;
    }

    synchronized void close() {
        closed = true;
        for (FileOutputStream file : open) {
            try {
                file.close();
            } catch (IOException e) {
                // The descriptor is released even so.
            }
        }
        named.forEach(File::delete);
    }

    private Path write(byte[] content) throws IOException {
        Path file = Files.createTempFile(
                        folder, "mpjrun-" + ProcessHandle.current().pid() + "-", ".tmp")
                .toRealPath();
        named.add(file.toFile());
        FileOutputStream out = new FileOutputStream(file.toFile());
        open.add(out);
        Optional<Path> descriptor = descriptorOf(file);
        if (descriptor.isPresent()) {
            Files.delete(file);
        } else {
            file.toFile().deleteOnExit();
            deleteLeftovers();
        }
        out.write(content);
        return descriptor.orElse(file);
    }

    private Optional<Path> descriptorOf(Path file) throws IOException {
        // Linux gives the folder to root if the program has capabilities, as a java may have.
        if (!Files.isDirectory(descriptors) || !Files.getOwner(descriptors).equals(Files.getOwner(file))) {
            return Optional.empty();
        }
        for (File link : list(descriptors.toRealPath())) {
            try {
                if (Files.readSymbolicLink(link.toPath()).equals(file)) {
                    return Optional.of(link.toPath());
                }
            } catch (IOException e) {
                // That descriptor has been closed since.
            }
        }
        return Optional.empty();
    }

    private void deleteLeftovers() {
        for (File file : list(folder)) {
            Matcher name = NAME.matcher(file.getName());
            if (name.matches()
                    && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()) {
                file.delete();
            }
        }
    }

    private static File[] list(Path folder) {
        return Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]);
    }
}
