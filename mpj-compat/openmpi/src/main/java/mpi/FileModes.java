package mpi;

import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.mpj.Communicator;
import org.mpj.io.ParallelFile;

/** Opens a {@link ParallelFile} in the mode that the {@code MPI.MODE_} bits give. */
final class FileModes {
    private FileModes() {}

    /** Collective. */
    static ParallelFile open(Communicator comm, FileCalls calls, String filename, int amode) throws MPIException {
        Path path = calls.agree("File", () -> Path.of(filename));
        OpenOption[] options = calls.agree("File", () -> options(amode));
        // Every rank learns that it has failed, but only some the class of the error.
        return calls.agree("File", () -> {
            ParallelFile file = ParallelFile.open(comm, path, options);
            if ((amode & MPI.MODE_RDONLY) != 0 && (amode & MPI.MODE_APPEND) != 0) {
                file.seek(file.end());
            }
            return file;
        });
    }

    private static OpenOption[] options(int amode) throws MPIException {
        MPIException.require(
                Integer.bitCount(amode & (MPI.MODE_RDONLY | MPI.MODE_WRONLY | MPI.MODE_RDWR)) == 1,
                MPI.ERR_AMODE,
                "the mode needs one of RDONLY, WRONLY and RDWR");
        MPIException.require(
                (amode & MPI.MODE_RDWR) == 0 || (amode & MPI.MODE_SEQUENTIAL) == 0,
                MPI.ERR_AMODE,
                "a SEQUENTIAL file is RDONLY or WRONLY");
        // APPEND would open it for writing.
        int append = (amode & MPI.MODE_RDONLY) != 0 ? 0 : MPI.MODE_APPEND;
        Map<OpenOption, Integer> bits = Map.of(
                StandardOpenOption.READ,
                MPI.MODE_RDONLY | MPI.MODE_RDWR,
                StandardOpenOption.WRITE,
                MPI.MODE_WRONLY | MPI.MODE_RDWR,
                StandardOpenOption.CREATE,
                MPI.MODE_CREATE,
                StandardOpenOption.CREATE_NEW,
                MPI.MODE_EXCL,
                StandardOpenOption.APPEND,
                append,
                StandardOpenOption.DELETE_ON_CLOSE,
                MPI.MODE_DELETE_ON_CLOSE);
        return bits.entrySet().stream()
                .filter(option -> (amode & option.getValue()) != 0)
                .map(Map.Entry::getKey)
                .toArray(OpenOption[]::new);
    }
}
