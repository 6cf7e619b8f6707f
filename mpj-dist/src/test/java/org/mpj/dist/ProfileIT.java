package org.mpj.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A profile names the calls of the older APIs as their programs do, though each takes several steps. */
class ProfileIT {
    @TempDir
    Path folder;

    private String profile(String api, String program) throws Exception {
        Path source = Files.writeString(folder.resolve("Old.java"), program);
        Shell.Result result =
                new Shell(folder).run(Shell.ROOT.resolve("bin/mpjrun"), "-np", 2, "--api", api, "--profile", source);
        assertThat(result.exitCode()).as(result.err()).isZero();
        return result.err().replaceAll("  +", " ");
    }

    @Test
    void ofMpiJava() throws Exception {
        assertThat(profile("mpijava", """
                import mpi.*;
                class Old {
                    public static void main(String[] args) {
                        MPI.Init(args);
                        MPI.COMM_WORLD.Allgather(new int[99], 0, 99, MPI.INT, new int[198], 0, 99, MPI.INT);
                        MPI.COMM_WORLD.Bcast(new Object[] {"text"}, 0, 1, MPI.OBJECT, MPI.COMM_WORLD.Size() - 1);
                        MPI.Finalize();
                    }
                }
                """))
                .contains(" Allgather Old.java:5 2 2 ", " Bcast Old.java:6 2 2 ", " Finalize Old.java:7 2 2 ")
                .doesNotContain("Size");
    }

    @Test
    void ofOpenMpi() throws Exception {
        assertThat(profile("openmpi", """
                import mpi.*;
                class Old {
                    public static void main(String[] args) throws MPIException {
                        MPI.Init(args);
                        MPI.COMM_WORLD.iBcast(MPI.newIntBuffer(99), 99, MPI.INT, 0).waitFor();
                        new Win(MPI.newIntBuffer(1), 1, 1, MPI.INFO_NULL, MPI.COMM_WORLD).free();
                        MPI.Finalize();
                    }
                }
                """))
                .contains(
                        " iBcast Old.java:5 2 2 ",
                        " waitFor Old.java:5 2 2 ",
                        " new Old.java:6 2 ",
                        " free Old.java:6 2 2 ");
    }
}
