package mpi;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mpj.Communicator;
import org.mpj.Job;
import org.mpj.Mpj;
import org.mpj.MpjException;
import org.mpj.Port;

/** This JVM's time in its job, from {@link MPI#Init} to {@link MPI#Finalize}. */
final class Session {
    private static volatile @Nullable Session begun;

    final Job job;
    final Thread mainThread = Thread.currentThread();
    final Map<String, Port> ports = new ConcurrentHashMap<>();
    final Intercomm parent;

    /** For the barrier at the end, which must not meet one of the program's. */
    private final Communicator farewell;

    private volatile boolean ended;

    private Session(Job job) {
        this.job = job;
        this.parent = job.parent().map(Intercomm::new).orElseGet(Intercomm::new);
        this.farewell = job.world().dup();
        farewell.setName("Finalize");
        MPI.COMM_WORLD.bind(job.world(), "MPI_COMM_WORLD");
        MPI.COMM_SELF.bind(job.self(), "MPI_COMM_SELF");
        MPI.GROUP_EMPTY.members = job.self().group().incl();
        describe(job.world());
    }

    static synchronized void begin() throws MPIException {
        if (begun != null) {
            throw new MPIException("MPI.Init has been called already");
        }
        try {
            begun = new Session(Mpj.init());
        } catch (MpjException e) {
            throw new MPIException(e);
        }
    }

    /** Sets the predefined attributes, and {@link MPI#INFO_ENV}. */
    private void describe(Communicator world) {
        int[] ranks = Stream.of(System.getProperty("org.mpj.programs", "0").split(",", -1))
                .mapToInt(Integer::parseInt)
                .toArray();
        ranks = IntStream.of(ranks).sum() == world.size() ? ranks : new int[] {world.size()};
        int[] firsts = new int[ranks.length];
        int own = 0;
        for (int program = 1; program < ranks.length; program++) {
            firsts[program] = firsts[program - 1] + ranks[program - 1];
            own = world.rank() >= firsts[program] ? program : own;
        }
        MPI.COMM_WORLD.attributes.predefine(Map.of(
                MPI.TAG_UB, Integer.MAX_VALUE,
                MPI.HOST, MPI.PROC_NULL,
                MPI.IO, MPI.ANY_SOURCE,
                MPI.WTIME_IS_GLOBAL, 0,
                MPI.APPNUM, own,
                MPI.LASTUSEDCODE, MPI.ERR_LASTCODE,
                MPI.UNIVERSE_SIZE, world.size()));
        MPI.INFO_ENV
                .entries()
                .putAll(new TreeMap<>(Map.of(
                        "command", mainClass(),
                        "maxprocs", Integer.toString(world.size()),
                        "host", job.hostName(),
                        "arch", System.getProperty("os.arch"),
                        "wdir", Path.of("").toAbsolutePath().toString(),
                        "ompi_num_apps", Integer.toString(ranks.length),
                        "ompi_np", words(ranks),
                        "ompi_first_rank", words(firsts))));
    }

    /** The launchers' own main classes come before the program's. */
    private static String mainClass() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> frame.getMethodName().equals("main"))
                        .map(StackWalker.StackFrame::getClassName)
                        .findFirst())
                .orElse("java");
    }

    private static String words(int[] numbers) {
        return IntStream.of(numbers).mapToObj(Integer::toString).collect(Collectors.joining(" "));
    }

    static Session current() throws MPIException {
        Session session = begun;
        if (session == null || session.ended) {
            throw new MPIException(session == null ? "MPI.Init has not been called" : "MPI.Finalize has been called");
        }
        return session;
    }

    static boolean hasBegun() {
        return begun != null;
    }

    static boolean hasEnded() {
        Session session = begun;
        return session != null && session.ended;
    }

    /** Waits for all ranks, since programs send last messages that nobody receives. */
    void end() throws MPIException {
        MPI.COMM_WORLD.run(() -> {
            farewell.barrier();
            job.close();
        });
        ended = true;
    }
}
