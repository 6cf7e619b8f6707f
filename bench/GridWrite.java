import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.Datatype;
import org.mpj.Mpj;
import org.mpj.io.ParallelFile;

/** Times the writing of a grid of doubles from 2 x 2 tiles, beside one rank's writing of it. It takes a new file's path. */
public final class GridWrite {
    private static final int SIDE = 4096;
    private static final int ROUNDS = 15;

    public static void main(String[] args) {
        Path path = Path.of(args[0]);
        Mpj.run(world -> {
            double[] tile = new double[SIDE * SIDE / 4];
            double[] whole = new double[world.rank() == 0 ? SIDE * SIDE : 0];
            double[] alone = new double[ROUNDS];
            double[] together = new double[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                alone[round] = seconds(world, path, comm -> writeAlone(whole, path));
                together[round] = seconds(world, path, comm -> writeTogether(comm, tile, path));
            }
            if (world.rank() == 0) {
                System.out.printf(Locale.ROOT, "first round: %.3f s alone, %.3f s from tiles%n", alone[0], together[0]);
                Arrays.sort(alone);
                Arrays.sort(together);
                System.out.printf(Locale.ROOT, "median: %.3f s alone, %.3f s from tiles%n", alone[ROUNDS / 2], together[ROUNDS / 2]);
            }
        });
    }

    private static double seconds(Communicator world, Path path, Mpj.Body write) throws Exception {
        world.barrier();
        double start = Mpj.wtime();
        write.run(world);
        world.barrier();
        double seconds = Mpj.wtime() - start;
        if (world.rank() == 0) {
            Files.delete(path);
        }
        return seconds;
    }

    private static void writeAlone(double[] whole, Path path) throws IOException {
        if (whole.length == 0) {
            return;
        }
        ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20).order(ByteOrder.LITTLE_ENDIAN);
        try (FileChannel file = FileChannel.open(path, CREATE_NEW, WRITE)) {
            for (int at = 0; at < whole.length; at += buffer.capacity() / Double.BYTES) {
                buffer.clear().asDoubleBuffer().put(whole, at, buffer.capacity() / Double.BYTES);
                while (buffer.hasRemaining()) {
                    file.write(buffer);
                }
            }
        }
    }

    private static void writeTogether(Communicator world, double[] tile, Path path) {
        int half = SIDE / 2;
        int[] start = {world.rank() / 2 * half, world.rank() % 2 * half};
        try (ParallelFile file = ParallelFile.open(world, path, CREATE_NEW, WRITE)) {
            file.setView(0, Datatype.DOUBLE.subarray(new int[] {SIDE, SIDE}, new int[] {half, half}, start));
            file.writeAll(Buf.of(tile));
        }
    }
}
