package mpi;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.Communicator;
import org.mpj.Comparison;
import org.mpj.Job;
import org.mpj.Mpj;
import org.mpj.PeerFailedException;
import org.mpj.compat.mpijava.BaseType;
import org.mpj.compat.mpijava.ElementMap;
import org.mpj.compat.mpijava.RanksAndTags;
import org.mpj.compat.mpijava.SendBuffer;

/** Joining and leaving, and the constants. They are not final where MPJ Express's are not. */
@SuppressWarnings({"NullAway.Init", "NonFinalStaticField"})
public class MPI {
    public static Intracomm COMM_WORLD;
    public static Comm COMM_SELF;
    public static Group GROUP_EMPTY;
    public static @Nullable Comm COMM_NULL;
    public static @Nullable Group GROUP_NULL;
    public static Request REQUEST_NULL = new Request();
    public static Status EMPTY_STATUS = new Status();

    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();
    public static final int IDENT = 0, SIMILAR = 1, UNEQUAL = 2, CONGRUENT = 3;
    public static int UNDEFINED = RanksAndTags.UNDEFINED,
            ANY_SOURCE = RanksAndTags.ANY,
            ANY_TAG = RanksAndTags.ANY,
            PROC_NULL = RanksAndTags.PROC_NULL;
    public static int THREAD_SINGLE = 1, THREAD_FUNNELED = 2, THREAD_SERIALIZED = 3, THREAD_MULTIPLE = 4;
    public static int GRAPH = 1, CART = 2;
    public static int TAG_UB = 0, HOST = 1, IO = 2;
    public static int BSEND_OVERHEAD, SEND_OVERHEAD, RECV_OVERHEAD;
    public static Errhandler ERRORS_ARE_FATAL = new Errhandler(), ERRORS_RETURN = new Errhandler();
    public static Datatype BYTE = basic(BaseType.BYTE),
            CHAR = basic(BaseType.CHAR),
            SHORT = basic(BaseType.SHORT),
            BOOLEAN = basic(BaseType.BOOLEAN);
    public static Datatype INT = basic(BaseType.INT),
            LONG = basic(BaseType.LONG),
            FLOAT = basic(BaseType.FLOAT),
            DOUBLE = basic(BaseType.DOUBLE);
    public static Datatype PACKED = basic(BaseType.PACKED), OBJECT = basic(BaseType.OBJECT);
    public static Datatype NULL = marker(false, false), LB = marker(true, false), UB = marker(false, true);
    public static Datatype SHORT2 = pair(SHORT),
            INT2 = pair(INT),
            LONG2 = pair(LONG),
            FLOAT2 = pair(FLOAT),
            DOUBLE2 = pair(DOUBLE);
    public static Op MAX = new Op(org.mpj.Op.MAX), MIN = new Op(org.mpj.Op.MIN);
    public static Op SUM = new Op(org.mpj.Op.SUM), PROD = new Op(org.mpj.Op.PROD);
    public static Op LAND = new Op(org.mpj.Op.LAND), BAND = new Op(org.mpj.Op.BAND);
    public static Op LOR = new Op(org.mpj.Op.LOR), BOR = new Op(org.mpj.Op.BOR);
    public static Op LXOR = new Op(org.mpj.Op.LXOR), BXOR = new Op(org.mpj.Op.BXOR);
    public static Op MAXLOC = new Op(org.mpj.Op.MAXLOC), MINLOC = new Op(org.mpj.Op.MINLOC);

    static final SendBuffer SEND_BUFFER = new SendBuffer();

    /** For the barrier of {@link #Finalize}, which must not meet one of the program's. Null outside the job. */
    private static volatile @Nullable Communicator farewell;

    private static @Nullable Thread mainThread;

    private static Errhandler errhandler = ERRORS_ARE_FATAL;

    private static Datatype basic(BaseType base) {
        return new Datatype(ElementMap.of(base));
    }

    private static Datatype marker(boolean lower, boolean upper) {
        return new Datatype(ElementMap.marker(lower, upper));
    }

    private static Datatype pair(Datatype value) {
        return new Datatype(value.map.repeat(2, 1));
    }

    /** Joins the job, unless this rank is in it. Returns the arguments without those that the launcher has put first. */
    public static String[] Init(String @Nullable [] args) {
        if (farewell == null) {
            Job job = call(Mpj::init);
            COMM_WORLD = new Intracomm(job.world());
            COMM_SELF = new Intracomm(job.self());
            GROUP_EMPTY = new Group(job.self().group().incl());
            mainThread = Thread.currentThread();
            farewell = call(job.world()::dup);
            farewell.setName("Finalize");
        }
        List<String> all = args == null ? List.of() : Arrays.asList(args);
        String leading = System.getProperty("org.mpj.leading");
        List<String> first = leading == null ? List.of() : List.of(leading.split(" ", -1));
        return all.subList(Collections.indexOfSubList(all, first) == 0 ? first.size() : 0, all.size())
                .toArray(String[]::new);
    }

    /** As {@link #Init}. Any thread may communicate, whatever is required. */
    public static String[] initThread(int required, int provided, String @Nullable [] args) {
        return Init(args);
    }

    public static boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    public static int queryThread() {
        return THREAD_MULTIPLE;
    }

    public static boolean Initialized() {
        return farewell != null;
    }

    /** Waits for all ranks, since programs send last messages that nobody receives, and then leaves the job. */
    public static void Finalize() {
        Communicator all = farewell;
        farewell = null;
        if (all != null) {
            run(() -> leave(all));
        }
    }

    private static void leave(Communicator all) {
        try {
            all.barrier();
        } catch (PeerFailedException e) {
            // A rank has ended without this call. If it has failed, the launcher ends the job.
        }
        SEND_BUFFER.forget();
        all.job().close();
    }

    public static String Get_processor_name() {
        return COMM_WORLD.comm.job().hostName();
    }

    public static double Wtime() {
        return Mpj.wtime();
    }

    public static double Wtick() {
        return Mpj.wtick();
    }

    public static void Buffer_attach(ByteBuffer buffer) {
        SEND_BUFFER.attach(buffer.capacity());
    }

    public static void Buffer_attach(byte[] buffer) {
        SEND_BUFFER.attach(buffer.length);
    }

    /** Waits until the buffered messages have gone. */
    public static void Buffer_detach() {
        run(SEND_BUFFER::detach);
    }

    public static void Errorhandler_set(Errhandler handler) {
        errhandler = handler;
    }

    public static Errhandler Errorhandler_get() {
        return errhandler;
    }

    /** Makes a call of the library, and throws any failure as an {@link MPIException}. */
    static <T> T call(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            throw translate(e);
        }
    }

    static void run(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            throw translate(e);
        }
    }

    private static RuntimeException translate(RuntimeException failure) {
        return failure instanceof MPIException ? failure : new MPIException(failure);
    }

    static int code(Comparison comparison) {
        return switch (comparison) {
            case IDENTICAL -> IDENT;
            case CONGRUENT -> CONGRUENT;
            case SIMILAR -> SIMILAR;
            case UNEQUAL -> UNEQUAL;
        };
    }
}
