package mpi;

import java.io.IOException;
import java.nio.ReadOnlyBufferException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import org.mpj.MpjException;
import org.mpj.PeerFailedException;
import org.mpj.TruncationException;
import org.mpj.TypeMismatchException;
import org.mpj.compat.shared.MismatchException;

/** A call has failed, and its error handler has let it return. */
public final class MPIException extends Exception {
    private static final long serialVersionUID = 1;

    private final int errorClass;

    public MPIException(String message) {
        super(message);
        this.errorClass = MPI.ERR_OTHER;
    }

    public MPIException(Throwable cause) {
        this(classify(cause), cause);
    }

    MPIException(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    MPIException(int errorClass, Throwable cause) {
        super(cause.getMessage(), cause);
        this.errorClass = errorClass;
    }

    private static int classify(Throwable failure) {
        if (failure instanceof MismatchException mismatch) {
            return mismatch.tooLong() ? MPI.ERR_TRUNCATE : MPI.ERR_TYPE;
        } else if (failure instanceof TruncationException) {
            return MPI.ERR_TRUNCATE;
        } else if (failure instanceof TypeMismatchException) {
            return MPI.ERR_TYPE;
        } else if (failure instanceof PeerFailedException) {
            return MPI.ERR_PROC_ABORTED;
        } else if (failure instanceof IndexOutOfBoundsException || failure instanceof ReadOnlyBufferException) {
            return MPI.ERR_BUFFER;
        } else if (failure instanceof IllegalArgumentException || failure instanceof NullPointerException) {
            return MPI.ERR_ARG;
        }
        Throwable root = failure instanceof MpjException && failure.getCause() != null ? failure.getCause() : failure;
        if (root instanceof NoSuchFileException) {
            return MPI.ERR_NO_SUCH_FILE;
        } else if (root instanceof FileAlreadyExistsException) {
            return MPI.ERR_FILE_EXISTS;
        }
        return root instanceof AccessDeniedException
                ? MPI.ERR_ACCESS
                : root instanceof IOException ? MPI.ERR_IO : MPI.ERR_OTHER;
    }

    static void require(boolean sound, int errorClass, String problem) throws MPIException {
        if (!sound) {
            throw new MPIException(errorClass, problem);
        }
    }

    /** The same as the class. */
    public int getErrorCode() {
        return errorClass;
    }

    public int getErrorClass() {
        return errorClass;
    }
}
