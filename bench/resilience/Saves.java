import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;
import org.mpj.Buf;
import org.mpj.resilience.Resilient;

/**
 * Prints the seconds of each of a JVM's first saves, or of as many plain writes. The arguments are {@code save} or {@code plain}, the directory,
 * the MiB of each rank and the number of rounds.
 */
public class Saves {
    /** The JDK copies a whole heap buffer before it writes any of it, which would slow the plain write. */
    private static final int CHUNK_BYTES = 256 << 10;

    /** It stands for the work between two saves, during which the checkpoint before is removed. */
    private static final int PAUSE_MILLIS = 500;

    public static void main(String[] args) {
        Path directory = Path.of(args[1]);
        Resilient.run(directory, (world, checkpoint) -> {
            byte[] state = new byte[Integer.parseInt(args[2]) << 20];
            new SplittableRandom(world.rank()).nextBytes(state);
            Path plain = directory.resolve("plain-" + world.rank());
            for (int round = 0; round < Integer.parseInt(args[3]); round++) {
                Thread.sleep(PAUSE_MILLIS);
                state[0]++;
                world.barrier();
                long start = System.nanoTime();
                if (args[0].equals("save")) {
                    checkpoint.save(Buf.of(state));
                } else {
                    write(plain, state);
                }
                world.barrier();
                if (world.rank() == 0) {
                    System.out.println((System.nanoTime() - start) / 1e9);
                }
                Files.deleteIfExists(plain);
            }
        });
    }

    private static void write(Path file, byte[] bytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            for (int at = 0; at < bytes.length; ) {
                at += channel.write(ByteBuffer.wrap(bytes, at, Math.min(CHUNK_BYTES, bytes.length - at)));
            }
            channel.force(true);
        }
    }
}
