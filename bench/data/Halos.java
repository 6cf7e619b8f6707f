import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.mpj.Buf;
import org.mpj.Mpj;
import org.mpj.PersistentRequest;
import org.mpj.Request;
import org.mpj.topology.Cartesian;
import org.mpj.topology.Shift;

/** The halo of a periodic {@code double[][][]}, with corners, beside faces that are packed by hand and sent by persistent requests. */
public final class Halos {
    public static void main(String[] args) {
        Mpj.run(world -> {
            for (int[] dims : new int[][] {{0, 1, 1}, {1, 1, 0}}) {
                for (int n : new int[] {16, 64, 128}) {
                    try (Cartesian grid = Cartesian.over(world).dims(dims).periodic(true, true, true).create()) {
                        double[][][] u = new double[n + 2][n + 2][n + 2];
                        ByHand byHand = new ByHand(grid, u);
                        PersistentRequest halo = grid.haloInit(Buf.of(u), 1);
                        Turns.compare(
                                world,
                                "halo of " + n + "^3, " + Arrays.toString(grid.dims()),
                                new Turns.Way("by hand", byHand::exchange),
                                new Turns.Way("exchangeHalo", () -> grid.exchangeHalo(Buf.of(u), 1)),
                                new Turns.Way("haloInit", () -> {
                                    halo.start();
                                    halo.await();
                                }));
                    }
                }
            }
        });
    }

    private static final class ByHand {
        private final double[][][] u;
        private final int side;

        /** By axis: the faces sent down and up, and those received from below and above. */
        private final double[][][] faces;

        private final List<List<PersistentRequest>> requests = new ArrayList<>();

        ByHand(Cartesian grid, double[][][] u) {
            this.u = u;
            this.side = u.length;
            this.faces = new double[3][4][side * side];
            for (int axis = 0; axis < 3; axis++) {
                Shift up = grid.shift(axis, 1);
                requests.add(List.of(
                        grid.comm().recvInit(Buf.of(faces[axis][2]), up.source(), 1),
                        grid.comm().recvInit(Buf.of(faces[axis][3]), up.dest(), 0),
                        grid.comm().sendInit(Buf.of(faces[axis][0]), up.source(), 0),
                        grid.comm().sendInit(Buf.of(faces[axis][1]), up.dest(), 1)));
            }
        }

        void exchange() {
            for (int axis = 2; axis >= 0; axis--) {
                pack(axis, 1, faces[axis][0]);
                pack(axis, side - 2, faces[axis][1]);
                PersistentRequest.startAll(requests.get(axis));
                Request.awaitAll(requests.get(axis));
                unpack(axis, 0, faces[axis][2]);
                unpack(axis, side - 1, faces[axis][3]);
            }
        }

        private void pack(int axis, int at, double[] face) {
            for (int i = 0; i < side; i++) {
                if (axis == 2) {
                    for (int j = 0; j < side; j++) {
                        face[i * side + j] = u[i][j][at];
                    }
                } else {
                    System.arraycopy(axis == 0 ? u[at][i] : u[i][at], 0, face, i * side, side);
                }
            }
        }

        private void unpack(int axis, int at, double[] face) {
            for (int i = 0; i < side; i++) {
                if (axis == 2) {
                    for (int j = 0; j < side; j++) {
                        u[i][j][at] = face[i * side + j];
                    }
                } else {
                    System.arraycopy(face, i * side, axis == 0 ? u[at][i] : u[i][at], 0, side);
                }
            }
        }
    }
}
