package mpi;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.VarHandle;
import java.nio.Buffer;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.rma.Window;

/**
 * Memory that other ranks read and write. A size and a unit of displacements count the elements of the buffer that is given with
 * them, but the attributes {@link MPI#WIN_SIZE} and {@link MPI#WIN_DISP_UNIT} count bytes. Errors are fatal at first.
 */
public final class Win extends WinTransfers implements Freeable {
    public static final int WIN_NULL = 0, FLAVOR_PRIVATE = 0, FLAVOR_SHARED = 1;

    private static final int POST_ASSERTIONS = MPI.MODE_NOCHECK | MPI.MODE_NOSTORE | MPI.MODE_NOPUT;
    private static final int FENCE_ASSERTIONS =
            MPI.MODE_NOSTORE | MPI.MODE_NOPUT | MPI.MODE_NOPRECEDE | MPI.MODE_NOSUCCEED;

    private final Attributes attributes = new Attributes();

    private final Info info;
    private volatile String name = "";

    /** A window over the start of a buffer. */
    public Win(Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
        this(
                comm,
                info,
                WinAttachments.addressOf(base).orElse(0),
                Memory.bytes(base, size),
                Memory.bytes(base, dispUnit),
                ranks -> Window.over(ranks, bytesOf(base, size)));
    }

    /** A window over new memory, which only this class's calls reach: {@code base} tells the size of an element, and no more. */
    public Win(int size, int dispUnit, Info info, Comm comm, Buffer base, int flavor) throws MPIException {
        this(comm, info, 0, Memory.bytes(base, size), Memory.bytes(base, dispUnit), ranks -> {
            MPIException.require(
                    flavor == FLAVOR_PRIVATE || flavor == FLAVOR_SHARED,
                    MPI.ERR_RMA_FLAVOR,
                    "there is no flavor " + flavor);
            return Window.allocate(ranks, org.mpj.Datatype.BYTE, Memory.bytes(base, size));
        });
    }

    /** A dynamic window, which has no memory until {@link #attach}. Its displacements count bytes. */
    public Win(Info info, Comm comm) throws MPIException {
        this(comm, info, 0, 0, 1, ranks -> Window.dynamic(ranks, org.mpj.Datatype.BYTE));
        this.attachments = new WinAttachments(window);
    }

    private Win(Comm comm, Info info, long address, long sizeBytes, long unitBytes, Opener opener) throws MPIException {
        super(comm, sizeBytes, unitBytes, opener);
        this.info = Info.copy(info);
        attributes.predefine(Map.of(
                MPI.WIN_BASE,
                address,
                MPI.WIN_SIZE,
                Status.narrow(sizeBytes),
                MPI.WIN_DISP_UNIT,
                Status.narrow(unitBytes)));
    }

    /** The first buffer lies at displacement 0. Another follows the last that is still attached, at the next multiple of 8 bytes. */
    public void attach(Buffer base, int size) throws MPIException {
        run(() -> attachments().attach(base, size));
    }

    public void detach(Buffer base) throws MPIException {
        run(() -> attachments().detach(base));
    }

    private WinAttachments attachments() throws MPIException {
        MPIException.require(attachments != null, MPI.ERR_RMA_FLAVOR, "the window is not dynamic");
        return requireNonNull(attachments);
    }

    /** Returns once every rank has called it. */
    @Override
    public void free() throws MPIException {
        run(() -> {
            epochs.requireAllEnded();
            freed = true;
            try (window) {
                window.fence(); // closing an allocated window would not wait
            }
        });
    }

    private static void requireOnly(int allowed, int assertion) throws MPIException {
        if ((assertion & ~allowed) != 0) {
            throw new MPIException(MPI.ERR_ASSERT, "this call takes no assertion " + (assertion & ~allowed));
        }
    }

    public void fence(int assertion) throws MPIException {
        run(() -> {
            requireOnly(FENCE_ASSERTIONS, assertion);
            epochs.fence((assertion & MPI.MODE_NOSUCCEED) == 0);
        });
    }

    public void start(Group targets, int assertion) throws MPIException {
        run(() -> {
            requireOnly(MPI.MODE_NOCHECK, assertion);
            epochs.start(ranksOf(targets));
        });
    }

    public void complete() throws MPIException {
        run(epochs::complete);
    }

    public void post(Group origins, int assertion) throws MPIException {
        run(() -> {
            requireOnly(POST_ASSERTIONS, assertion);
            epochs.post(ranksOf(origins));
        });
    }

    public void waitFor() throws MPIException {
        call(() -> epochs.endExposure(true));
    }

    public boolean test() throws MPIException {
        return call(() -> epochs.endExposure(false));
    }

    private int[] ranksOf(Group some) throws MPIException {
        int[] ranks = some.members()
                .translateRanks(IntStream.range(0, some.members().size()).toArray(), group);
        MPIException.require(
                IntStream.of(ranks).noneMatch(rank -> rank == MPI.UNDEFINED),
                MPI.ERR_GROUP,
                "the group has a process that the window lacks");
        return ranks;
    }

    public void lock(int lockType, int rank, int assertion) throws MPIException {
        run(() -> {
            MPIException.require(
                    lockType == MPI.LOCK_EXCLUSIVE || lockType == MPI.LOCK_SHARED,
                    MPI.ERR_LOCKTYPE,
                    "a lock is LOCK_EXCLUSIVE or LOCK_SHARED");
            requireLocking(assertion);
            epochs.lock(checked(rank), lockType == MPI.LOCK_EXCLUSIVE, assertion == MPI.MODE_NOCHECK);
        });
    }

    public void unlock(int rank) throws MPIException {
        run(() -> epochs.unlock(checked(rank)));
    }

    /** Takes a shared lock on each rank in ascending order, and waits for each. */
    public void lockAll(int assertion) throws MPIException {
        run(() -> {
            requireLocking(assertion);
            epochs.lockAll(assertion == MPI.MODE_NOCHECK);
        });
    }

    public void unlockAll() throws MPIException {
        run(epochs::unlockAll);
    }

    private void requireLocking(int assertion) throws MPIException {
        requireOnly(MPI.MODE_NOCHECK, assertion);
        MPIException.require(
                !Boolean.parseBoolean(info.entries().get("no_locks")),
                MPI.ERR_RMA_SYNC,
                "the window has the hint no_locks");
    }

    public void flush(int targetRank) throws MPIException {
        run(() -> epochs.flush(checked(targetRank)));
    }

    public void flushAll() throws MPIException {
        run(epochs::flushAll);
    }

    /** The same as {@link #flush}. */
    public void flushLocal(int targetRank) throws MPIException {
        flush(targetRank);
    }

    /** The same as {@link #flushAll}. */
    public void flushLocalAll() throws MPIException {
        flushAll();
    }

    /** A window has one copy of its memory, so this only orders the thread's own reads and writes. */
    public void sync() throws MPIException {
        run(VarHandle::fullFence);
    }

    public Group getGroup() throws MPIException {
        return call(() -> new Group(group));
    }

    /** Hints that {@code hints} lacks keep their values. */
    public void setInfo(Info hints) throws MPIException {
        run(() -> info.entries().putAll(Info.copy(hints).entries()));
    }

    public Info getInfo() throws MPIException {
        return call(() -> Info.copy(info));
    }

    public void setName(String newName) throws MPIException {
        run(() -> window.setName(newName));
        name = newName;
    }

    public String getName() throws MPIException {
        return call(() -> name);
    }

    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(keyval);
    }

    public void setAttr(int keyval, Object value) throws MPIException {
        run(() -> attributes.set(keyval, value));
    }

    public @Nullable Object getAttr(int keyval) throws MPIException {
        return call(() -> Optional.ofNullable(attributes.get(keyval))).orElse(null);
    }

    public void deleteAttr(int keyval) throws MPIException {
        run(() -> attributes.delete(keyval));
    }

    public void setErrhandler(Errhandler handler) throws MPIException {
        errhandler = requireNonNull(handler, "handler");
    }

    public Errhandler getErrhandler() throws MPIException {
        return errhandler;
    }

    public void callErrhandler(int errorCode) throws MPIException {
        errhandler.invoke(errorCode);
    }
}
