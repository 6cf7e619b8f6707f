package mpi;

import org.mpj.InterCommunicator;

/** The numbers of {@link MPI}. Ranks and tags are those of MPJ, so that no call needs to translate them. */
class Constants {
    public static final int ANY_SOURCE = org.mpj.Comm.ANY_SOURCE, ANY_TAG = org.mpj.Comm.ANY_TAG;
    public static final int PROC_NULL = org.mpj.Comm.PROC_NULL, ROOT = InterCommunicator.ROOT;
    public static final int UNDEFINED = org.mpj.Group.UNDEFINED;
    public static final int VERSION = 3, SUBVERSION = 1;
    public static final int THREAD_SINGLE = 0, THREAD_FUNNELED = 1, THREAD_SERIALIZED = 2, THREAD_MULTIPLE = 3;
    public static final int IDENT = 0, CONGRUENT = 1, SIMILAR = 2, UNEQUAL = 3;
    public static final int CART = 1, GRAPH = 2, DIST_GRAPH = 3;
    public static final int KEYVAL_INVALID = -1, TAG_UB = 0, HOST = 1, IO = 2, WTIME_IS_GLOBAL = 3;
    public static final int APPNUM = 4, LASTUSEDCODE = 5, UNIVERSE_SIZE = 6;
    public static final int BSEND_OVERHEAD = 128, MAX_OBJECT_NAME = 64, MAX_PORT_NAME = 1024, MAX_DATAREP_STRING = 128;
    public static final int MAX_INFO_KEY = 36, MAX_INFO_VAL = 256;
    public static final int MODE_CREATE = 1, MODE_RDONLY = 2, MODE_WRONLY = 4, MODE_RDWR = 8, MODE_DELETE_ON_CLOSE = 16;
    public static final int MODE_UNIQUE_OPEN = 32, MODE_EXCL = 64, MODE_APPEND = 128;
    public static final int SEEK_SET = 600, SEEK_CUR = 602, SEEK_END = 604;
    public static final int SUCCESS = 0, ERR_BUFFER = 1, ERR_COUNT = 2, ERR_TYPE = 3, ERR_TAG = 4, ERR_COMM = 5;
    public static final int ERR_RANK = 6, ERR_REQUEST = 7, ERR_ROOT = 8, ERR_GROUP = 9, ERR_OP = 10, ERR_TOPOLOGY = 11;
    public static final int ERR_DIMS = 12, ERR_ARG = 13, ERR_UNKNOWN = 14, ERR_TRUNCATE = 15, ERR_OTHER = 16;
    public static final int ERR_INTERN = 17, ERR_IN_STATUS = 18, ERR_PENDING = 19, ERR_ACCESS = 20, ERR_AMODE = 21;
    public static final int ERR_BAD_FILE = 23, ERR_CONVERSION = 25, ERR_DUP_DATAREP = 27, ERR_FILE_EXISTS = 28;
    public static final int ERR_FILE_IN_USE = 29, ERR_FILE = 30, ERR_INFO_KEY = 31, ERR_INFO_NOKEY = 32;
    public static final int ERR_INFO_VALUE = 33, ERR_INFO = 34, ERR_IO = 35, ERR_KEYVAL = 36, ERR_NAME = 38;
    public static final int ERR_NO_MEM = 39, ERR_NOT_SAME = 40, ERR_NO_SPACE = 41, ERR_NO_SUCH_FILE = 42, ERR_PORT = 43;
    public static final int ERR_QUOTA = 44, ERR_READ_ONLY = 45, ERR_SERVICE = 48, ERR_SIZE = 49, ERR_SPAWN = 50;
    public static final int ERR_UNSUPPORTED_DATAREP = 51, ERR_UNSUPPORTED_OPERATION = 52, ERR_PROC_ABORTED = 74;
    public static final int ERR_LASTCODE = 92, ERR_SYSRESOURCE = -2;

    Constants() {}
}
