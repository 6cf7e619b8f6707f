package org.mpj.resilience;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.testing.TestJob;

/** What the tests of checkpoints share. */
final class Checkpoints {
    private static final class Stop extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private Checkpoints() {}

    /** Runs a body, and then fails the job, which leaves its checkpoint. */
    static void runAndFail(int ranks, Path directory, Resilient.Body body) {
        assertThatThrownBy(() -> TestJob.of(ranks).run(directory, (world, checkpoint) -> {
                    body.run(world, checkpoint);
                    world.barrier();
                    if (world.rank() == 0) {
                        throw new Stop();
                    }
                    world.barrier();
                }))
                .isInstanceOf(Stop.class);
    }

    /** Leaves a checkpoint of two ranks at this step, and returns its directory. */
    static Path leave(Path directory, int step) throws IOException {
        runAndFail(2, directory, goOnTo(step));
        return latest(directory);
    }

    /** As {@link #leave(Path, int)}, with the job's operations watched. */
    static Path leave(WatchedFiles files, Path directory, int step) throws IOException {
        runAndFail(2, files.see(directory), goOnTo(step));
        return latest(directory);
    }

    private static Resilient.Body goOnTo(int step) {
        return (world, checkpoint) -> {
            restore(world, checkpoint);
            save(world, checkpoint, step);
        };
    }

    static void save(Communicator world, Checkpoint checkpoint, int step) {
        checkpoint.save(Buf.of(new int[] {step, world.rank()}));
    }

    /** The step that {@link #save} has saved; 0 if there is no checkpoint. */
    static int restore(Communicator world, Checkpoint checkpoint) {
        int[] state = {0, world.rank()};
        assertThat(checkpoint.restore(Buf.of(state))).isEqualTo(state[0] != 0);
        assertThat(state[1]).isEqualTo(world.rank());
        return state[0];
    }

    /** Runs a job of two ranks to a good end. */
    static void assertResumesFrom(int step, Path directory) {
        TestJob.of(2)
                .run(
                        directory,
                        (world, checkpoint) ->
                                assertThat(restore(world, checkpoint)).isEqualTo(step));
    }

    static Path latest(Path directory) throws IOException {
        return directory.resolve(new CheckpointDirectory(directory).latest());
    }

    /** All that lies below a directory, with the bytes of each file. It opens no lock file, since closing that would drop the lock. */
    static Map<String, String> content(Path directory) throws IOException {
        Map<String, String> content = new TreeMap<>();
        try (Stream<Path> all = Files.walk(directory)) {
            for (Path path : all.skip(1).toList()) {
                boolean hasBytes = Files.isRegularFile(path) && Files.size(path) > 0;
                content.put(
                        directory.relativize(path).toString(),
                        hasBytes ? HexFormat.of().formatHex(Files.readAllBytes(path)) : "");
            }
        }
        return content;
    }

    static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> all = Files.walk(from)) {
            for (Path path : all.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }
}
