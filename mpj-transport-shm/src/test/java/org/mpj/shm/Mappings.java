package org.mpj.shm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

/** What this process has mapped, as Linux shows it. */
final class Mappings {
    private Mappings() {}

    /** One line for each mapping of these endpoints' files. */
    static List<String> of(Collection<UUID> owners) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> owners.stream().anyMatch(owner -> line.contains("mpj-" + owner)))
                .toList();
    }
}
