package mpi;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.mpj.Comparison;
import org.mpj.InterCommunicator;
import org.mpj.Mpj;

/** Joining and leaving, the constants, and the making of buffers. */
public final class MPI {
    // Ranks and tags are those of MPJ, so that no call needs to translate them.
    public static final int ANY_SOURCE = org.mpj.Comm.ANY_SOURCE, ANY_TAG = org.mpj.Comm.ANY_TAG;
    public static final int PROC_NULL = org.mpj.Comm.PROC_NULL, ROOT = InterCommunicator.ROOT;
    public static final int UNDEFINED = org.mpj.Group.UNDEFINED;
    public static final int VERSION = 3, SUBVERSION = 1;
    public static final int THREAD_SINGLE = 0, THREAD_FUNNELED = 1, THREAD_SERIALIZED = 2, THREAD_MULTIPLE = 3;
    public static final int IDENT = 0, CONGRUENT = 1, SIMILAR = 2, UNEQUAL = 3;
    public static final int CART = 1, GRAPH = 2, DIST_GRAPH = 3;
    public static final int KEYVAL_INVALID = -1, TAG_UB = 0, HOST = 1, IO = 2, WTIME_IS_GLOBAL = 3;
    public static final int APPNUM = 4, LASTUSEDCODE = 5, UNIVERSE_SIZE = 6;
    public static final int WIN_BASE = 7, WIN_SIZE = 8, WIN_DISP_UNIT = 9;
    public static final int BSEND_OVERHEAD = 128, MAX_OBJECT_NAME = 64, MAX_PORT_NAME = 1024, MAX_DATAREP_STRING = 128;
    public static final int MAX_INFO_KEY = 36, MAX_INFO_VAL = 256;
    public static final int MODE_CREATE = 1, MODE_RDONLY = 2, MODE_WRONLY = 4, MODE_RDWR = 8, MODE_DELETE_ON_CLOSE = 16;
    public static final int MODE_UNIQUE_OPEN = 32, MODE_EXCL = 64, MODE_APPEND = 128, MODE_SEQUENTIAL = 256;
    public static final int DISPLACEMENT_CURRENT = -54278278;
    public static final int MODE_NOCHECK = 1, MODE_NOPRECEDE = 2, MODE_NOPUT = 4, MODE_NOSTORE = 8, MODE_NOSUCCEED = 16;
    public static final int LOCK_EXCLUSIVE = 1, LOCK_SHARED = 2;
    public static final int ORDER_C = 0, ORDER_FORTRAN = 1;
    public static final int DISTRIBUTE_BLOCK = 0, DISTRIBUTE_CYCLIC = 1, DISTRIBUTE_NONE = 2, DISTRIBUTE_DFLT_DARG = -1;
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
    public static final int ERR_ASSERT = 22, ERR_BASE = 24, ERR_DISP = 26, ERR_LOCKTYPE = 37, ERR_RMA_CONFLICT = 46;
    public static final int ERR_RMA_SYNC = 47, ERR_WIN = 53;
    // Open MPI raises these too, but names them only in C.
    public static final int ERR_RMA_RANGE = 68, ERR_RMA_ATTACH = 69, ERR_RMA_FLAVOR = 70;
    public static final int ERR_LASTCODE = 92, ERR_SYSRESOURCE = -2;

    public static final Intracomm COMM_WORLD = new Intracomm();
    public static final Intracomm COMM_SELF = new Intracomm();
    public static final Request REQUEST_NULL = new Request();
    public static final Group GROUP_EMPTY = new Group(null);
    public static final Info INFO_ENV = Info.of(Map.of());
    public static final Info INFO_NULL = Info.of(null);
    public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL,
            ERRORS_ABORT = Errhandler.ABORT,
            ERRORS_RETURN = Errhandler.RETURN;

    public static final Datatype DATATYPE_NULL = Datatype.none();
    public static final Datatype BYTE = Datatype.basic(org.mpj.Datatype.BYTE, "BYTE"),
            PACKED = Datatype.basic(org.mpj.Datatype.BYTE, "PACKED");
    public static final Datatype CHAR = Datatype.basic(org.mpj.Datatype.CHAR, "CHAR"),
            SHORT = Datatype.basic(org.mpj.Datatype.SHORT, "SHORT");
    public static final Datatype BOOLEAN = Datatype.basic(org.mpj.Datatype.BOOLEAN, "BOOLEAN");
    public static final Datatype INT = Datatype.basic(org.mpj.Datatype.INT, "INT"),
            LONG = Datatype.basic(org.mpj.Datatype.LONG, "LONG");
    public static final Datatype FLOAT = Datatype.basic(org.mpj.Datatype.FLOAT, "FLOAT"),
            DOUBLE = Datatype.basic(org.mpj.Datatype.DOUBLE, "DOUBLE");
    public static final Datatype FLOAT_COMPLEX =
            FLOAT.asComplex(org.mpj.Datatype.FLOAT_COMPLEX).predefine("FLOAT_COMPLEX");
    public static final Datatype DOUBLE_COMPLEX =
            DOUBLE.asComplex(org.mpj.Datatype.COMPLEX).predefine("DOUBLE_COMPLEX");

    public static final Int2 int2 = new Int2();
    public static final ShortInt shortInt = new ShortInt();
    public static final LongInt longInt = new LongInt();
    public static final FloatInt floatInt = new FloatInt();
    public static final DoubleInt doubleInt = new DoubleInt();
    public static final Datatype INT2 = int2.type().predefine("2INT"),
            SHORT_INT = shortInt.type().predefine("SHORT_INT");
    public static final Datatype LONG_INT = longInt.type().predefine("LONG_INT"),
            FLOAT_INT = floatInt.type().predefine("FLOAT_INT");
    public static final Datatype DOUBLE_INT = doubleInt.type().predefine("DOUBLE_INT");

    public static final Op MAX = new Op(org.mpj.Op.MAX), MIN = new Op(org.mpj.Op.MIN);
    public static final Op SUM = new Op(org.mpj.Op.SUM), PROD = new Op(org.mpj.Op.PROD);
    public static final Op LAND = new Op(org.mpj.Op.LAND), BAND = new Op(org.mpj.Op.BAND);
    public static final Op LOR = new Op(org.mpj.Op.LOR), BOR = new Op(org.mpj.Op.BOR);
    public static final Op LXOR = new Op(org.mpj.Op.LXOR), BXOR = new Op(org.mpj.Op.BXOR);
    public static final Op MINLOC = new Op(org.mpj.Op.MINLOC), MAXLOC = new Op(org.mpj.Op.MAXLOC);
    public static final Op REPLACE = new Op(org.mpj.Op.REPLACE), NO_OP = new Op(org.mpj.Op.NO_OP);

    private static byte @Nullable [] attached;

    public static String[] Init(String[] args) throws MPIException {
        Session.begin();
        return args;
    }

    /** Any thread may communicate, whatever is required. */
    public static int InitThread(String[] args, int required) throws MPIException {
        Session.begin();
        return THREAD_MULTIPLE;
    }

    public static int queryThread() throws MPIException {
        Session.current();
        return THREAD_MULTIPLE;
    }

    public static boolean isThreadMain() throws MPIException {
        return Thread.currentThread().equals(Session.current().mainThread);
    }

    public static void Finalize() throws MPIException {
        Session.current().end();
    }

    public static boolean isInitialized() throws MPIException {
        return Session.hasBegun();
    }

    public static boolean isFinalized() throws MPIException {
        return Session.hasEnded();
    }

    public static double wtime() throws MPIException {
        return Mpj.wtime();
    }

    public static double wtick() throws MPIException {
        return Mpj.wtick();
    }

    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    public static String getLibVersion() {
        return ("MPJ " + Objects.requireNonNullElse(Mpj.class.getPackage().getImplementationVersion(), "")).strip();
    }

    public static String getProcessorName() throws MPIException {
        return Session.current().job.hostName();
    }

    /** Only keeps the array: buffered sends are kept on the heap. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        attached = buffer;
    }

    public static byte @Nullable [] detachBuffer() throws MPIException {
        byte[] buffer = attached;
        attached = null;
        return buffer;
    }

    /** Does nothing, as the standard says of a library with no profiler. */
    public static void pControl(int level, @Nullable Object obj) {}

    static int code(Comparison comparison) {
        return switch (comparison) {
            case IDENTICAL -> IDENT;
            case CONGRUENT -> CONGRUENT;
            case SIMILAR -> SIMILAR;
            case UNEQUAL -> UNEQUAL;
        };
    }

    public static ByteBuffer newByteBuffer(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(Memory.ORDER);
    }

    public static ByteBuffer slice(ByteBuffer buffer, int offset) {
        return Slices.note(buffer.duplicate().clear().position(offset).slice().order(Memory.ORDER), buffer, offset);
    }

    public static ByteBuffer slice(byte[] array, int offset) {
        return slice(ByteBuffer.wrap(array), offset);
    }

    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    public static CharBuffer slice(CharBuffer buffer, int offset) {
        return Slices.note(buffer.duplicate().clear().position(offset).slice(), buffer, offset);
    }

    public static CharBuffer slice(char[] array, int offset) {
        return slice(CharBuffer.wrap(array), offset);
    }

    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    public static ShortBuffer slice(ShortBuffer buffer, int offset) {
        return Slices.note(buffer.duplicate().clear().position(offset).slice(), buffer, offset);
    }

    public static ShortBuffer slice(short[] array, int offset) {
        return slice(ShortBuffer.wrap(array), offset);
    }

    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    public static IntBuffer slice(IntBuffer buffer, int offset) {
        return Slices.note(buffer.duplicate().clear().position(offset).slice(), buffer, offset);
    }

    public static IntBuffer slice(int[] array, int offset) {
        return slice(IntBuffer.wrap(array), offset);
    }

    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    public static LongBuffer slice(LongBuffer buffer, int offset) {
        return Slices.note(buffer.duplicate().clear().position(offset).slice(), buffer, offset);
    }

    public static LongBuffer slice(long[] array, int offset) {
        return slice(LongBuffer.wrap(array), offset);
    }

    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    public static FloatBuffer slice(FloatBuffer buffer, int offset) {
        return Slices.note(buffer.duplicate().clear().position(offset).slice(), buffer, offset);
    }

    public static FloatBuffer slice(float[] array, int offset) {
        return slice(FloatBuffer.wrap(array), offset);
    }

    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    public static DoubleBuffer slice(DoubleBuffer buffer, int offset) {
        return Slices.note(buffer.duplicate().clear().position(offset).slice(), buffer, offset);
    }

    public static DoubleBuffer slice(double[] array, int offset) {
        return slice(DoubleBuffer.wrap(array), offset);
    }
}
