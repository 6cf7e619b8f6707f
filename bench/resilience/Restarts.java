import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.mpj.Buf;
import org.mpj.Mpj;
import org.mpj.resilience.Resilient;

/**
 * With the arguments {@code recover}, a directory and the MiB of each rank: saves, prints the process id of rank 1 for the driver to kill, and
 * prints a line when all ranks have restored. With {@code read}, a file and its MiB: prints a line when it has joined its job and read the file.
 */
public class Restarts {
    private static final int CHUNK_BYTES = 256 << 10;

    public static void main(String[] args) {
        Path path = Path.of(args[1]);
        int bytes = Integer.parseInt(args[2]) << 20;
        if (args[0].equals("read")) {
            Mpj.run(world -> {
                read(path, new byte[bytes]);
                System.out.println("restored");
            });
        } else {
            recover(path, bytes);
        }
    }

    private static void recover(Path directory, int bytes) {
        Resilient.run(directory, (world, checkpoint) -> {
            byte[] state = new byte[bytes];
            if (!checkpoint.restore(Buf.of(state))) {
                state[bytes - 1] = 1;
                checkpoint.save(Buf.of(state));
                world.barrier();
                if (world.rank() == 1) {
                    System.out.println(ProcessHandle.current().pid());
                    Thread.sleep(Long.MAX_VALUE);
                }
                world.barrier();
            } else if (state[bytes - 1] != 1) {
                throw new AssertionError("the state is wrong");
            } else if (world.rank() == 0) {
                System.out.println("restored");
            }
        });
    }

    private static void read(Path file, byte[] into) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            for (int at = 0; at < into.length; ) {
                int length = channel.read(ByteBuffer.wrap(into, at, Math.min(CHUNK_BYTES, into.length - at)));
                if (length < 0) {
                    throw new IOException(file + " is too short");
                }
                at += length;
            }
        }
    }
}
