package mpi;

import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.Communicator;
import org.mpj.InterCommunicator;
import org.mpj.ObjectRequest;
import org.mpj.SendMode;
import org.mpj.compat.mpijava.ArraySlice;
import org.mpj.compat.mpijava.ObjectMessages;
import org.mpj.compat.mpijava.RanksAndTags;
import org.mpj.internal.access.Handles;

/** Messages between two ranks. Every send reads its buffer before it returns. */
public class Comm {
    /** Programs count on it that a send of this size does not wait for its receiver. */
    private static final int NEVER_WAITS_BYTES = 128 << 10;

    /** Beyond this, a program is taken not to wait for its {@link #Isend}s, and they are buffered so that it is slowed down. */
    private static final long MAX_UNAWAITED_BYTES = Runtime.getRuntime().maxMemory() / 8;

    /** In the copies of long {@link #Isend}s that the program has not waited for. */
    private static final AtomicLong UNAWAITED_BYTES = new AtomicLong();

    public Group group;

    final org.mpj.Comm comm;

    Comm(org.mpj.Comm comm) {
        this.comm = comm;
        this.group = new Group(comm.group());
        Handles.state(comm).allowNegativeTags();
    }

    /**
     * Runs a collective call, with all checks of its arguments. If it fails on some ranks only, the others are told, so that no
     * later call takes this one's data.
     */
    final <T> T collective(String method, Supplier<T> body) {
        return MPI.call(() -> Handles.state(comm).collectives.compound(method, body::get));
    }

    public int Size() {
        return comm.size();
    }

    public int Rank() {
        return comm.rank();
    }

    public Group Group() {
        return group;
    }

    public static int Compare(Comm comm1, Comm comm2) {
        if (comm1.comm instanceof Communicator one && comm2.comm instanceof Communicator other) {
            return MPI.code(one.compare(other));
        }
        return comm1.comm instanceof InterCommunicator one && comm2.comm instanceof InterCommunicator other
                ? MPI.code(one.compare(other))
                : MPI.UNEQUAL;
    }

    /** The two communicators that the library has made stay open, as they do in MPJ Express. */
    public void Free() {
        if (this != MPI.COMM_WORLD && this != MPI.COMM_SELF) {
            comm.close();
        }
    }

    public boolean Test_inter() {
        return comm instanceof InterCommunicator;
    }

    public int Topo_test() {
        return MPI.UNDEFINED;
    }

    @Override
    public Object clone() {
        org.mpj.Comm copy = MPI.call(comm::dup);
        return copy instanceof Communicator plain ? new Intracomm(plain) : new Intercomm((InterCommunicator) copy);
    }

    /** This communicator is the bridge between the leaders. */
    public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag) {
        return new Intercomm(localComm.collective(
                "Create_intercomm",
                () -> InterCommunicator.create(
                        (Communicator) localComm.comm, localLeader, comm, remoteLeader, RanksAndTags.sendTag(tag))));
    }

    /** Only the keys {@link MPI#TAG_UB}, {@link MPI#HOST} and {@link MPI#IO} exist. */
    public Object Attr_get(int keyval) {
        if (keyval != MPI.TAG_UB && keyval != MPI.HOST && keyval != MPI.IO) {
            throw new MPIException("no attribute has the key " + keyval);
        }
        return keyval == MPI.TAG_UB
                ? Integer.MAX_VALUE
                : keyval == MPI.HOST ? RanksAndTags.PROC_NULL : RanksAndTags.ANY;
    }

    public void Abort(int errorcode) {
        comm.job().abort(errorcode);
    }

    public void Send(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        MPI.run(() -> {
            Buf<?> data = type.at(buf, offset, count).message();
            comm.send(data, RanksAndTags.peer(dest), RanksAndTags.sendTag(tag), standard(data));
        });
    }

    private static SendMode standard(Buf<?> data) {
        return data.sizeBytes() <= NEVER_WAITS_BYTES ? SendMode.BUFFERED : SendMode.STANDARD;
    }

    public void Rsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        Send(buf, offset, count, type, dest, tag);
    }

    public void Ssend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        MPI.run(() -> comm.send(
                type.at(buf, offset, count).message(),
                RanksAndTags.peer(dest),
                RanksAndTags.sendTag(tag),
                SendMode.SYNCHRONOUS));
    }

    public void Bsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        MPI.run(() -> {
            Buf<?> data = type.at(buf, offset, count).message();
            MPI.SEND_BUFFER.send(data.sizeBytes(), mode -> startCopy(data, type, dest, tag, mode));
        });
    }

    public Request Isend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return MPI.call(() -> {
            Buf<?> data = type.at(buf, offset, count).message();
            long bytes = data.sizeBytes();
            if (bytes <= NEVER_WAITS_BYTES || UNAWAITED_BYTES.get() > MAX_UNAWAITED_BYTES) {
                return sending(startCopy(data, type, dest, tag, SendMode.BUFFERED));
            }
            org.mpj.Request started = startCopy(data, type, dest, tag, SendMode.STANDARD);
            UNAWAITED_BYTES.addAndGet(bytes);
            return new Request(started, done -> {
                UNAWAITED_BYTES.addAndGet(-bytes);
                return new Status();
            });
        });
    }

    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return Isend(buf, offset, count, type, dest, tag);
    }

    public Request Issend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return MPI.call(
                () -> sending(startCopy(type.at(buf, offset, count).message(), type, dest, tag, SendMode.SYNCHRONOUS)));
    }

    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        Bsend(buf, offset, count, type, dest, tag);
        return sending(comm.isend(Buf.of(new byte[0]), org.mpj.Comm.PROC_NULL, 0));
    }

    private org.mpj.Request startCopy(Buf<?> data, Datatype type, int dest, int tag, SendMode mode) {
        boolean safe = mode == SendMode.BUFFERED || type.map.holdsObjects();
        return comm.isend(safe ? data : type.map.copy(data), RanksAndTags.peer(dest), RanksAndTags.sendTag(tag), mode);
    }

    private static Request sending(org.mpj.Request started) {
        return new Request(started, done -> new Status());
    }

    public Status Recv(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        return type.map.holdsObjects()
                ? Irecv(buf, offset, count, type, source, tag).Wait()
                : MPI.call(() -> new Status(
                        comm.recv(
                                type.at(buf, offset, count).room(),
                                RanksAndTags.peer(source),
                                RanksAndTags.receiveTag(tag)),
                        type));
    }

    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        ArraySlice into = type.at(buf, offset, count);
        if (!type.map.holdsObjects()) {
            return new Request(
                    MPI.call(() -> comm.irecv(into.room(), RanksAndTags.peer(source), RanksAndTags.receiveTag(tag))),
                    found -> new Status(found, type));
        }
        ObjectRequest<Object[]> objects = MPI.call(() ->
                comm.objects(ObjectMessages.CODEC).irecv(RanksAndTags.peer(source), RanksAndTags.receiveTag(tag)));
        return new Request(objects, found -> {
            if (found.bytes() > 0) {
                into.put(objects.value());
            }
            return new Status(found, type);
        });
    }

    public Status Sendrecv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag) {
        if (recvtype.map.holdsObjects()) {
            Request sent = Isend(sendbuf, sendoffset, sendcount, sendtype, dest, sendtag);
            Status received = Recv(recvbuf, recvoffset, recvcount, recvtype, source, recvtag);
            sent.Wait();
            return received;
        }
        return MPI.call(() -> new Status(
                comm.sendrecv(
                        sendtype.at(sendbuf, sendoffset, sendcount).message(),
                        RanksAndTags.peer(dest),
                        RanksAndTags.sendTag(sendtag),
                        recvtype.at(recvbuf, recvoffset, recvcount).room(),
                        RanksAndTags.peer(source),
                        RanksAndTags.receiveTag(recvtag)),
                recvtype));
    }

    public Status Sendrecv_replace(
            @Nullable Object buf,
            int offset,
            int count,
            Datatype type,
            int dest,
            int sendtag,
            int source,
            int recvtag) {
        if (type.map.holdsObjects()) {
            return Sendrecv(buf, offset, count, type, dest, sendtag, buf, offset, count, type, source, recvtag);
        }
        return MPI.call(() -> {
            Buf<?> both = type.at(buf, offset, count).view();
            return new Status(
                    comm.sendrecv(
                            both,
                            RanksAndTags.peer(dest),
                            RanksAndTags.sendTag(sendtag),
                            both,
                            RanksAndTags.peer(source),
                            RanksAndTags.receiveTag(recvtag)),
                    type);
        });
    }

    public Status Probe(int source, int tag) {
        return MPI.call(() -> new Status(comm.probe(RanksAndTags.peer(source), RanksAndTags.receiveTag(tag)), null));
    }

    /** Null if no such message has come. */
    public @Nullable Status Iprobe(int source, int tag) {
        return MPI.call(() -> comm.iprobe(RanksAndTags.peer(source), RanksAndTags.receiveTag(tag)))
                .map(found -> new Status(found, null))
                .orElse(null);
    }

    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return new Prequest(() -> Isend(buf, offset, count, type, dest, tag));
    }

    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return new Prequest(() -> Ibsend(buf, offset, count, type, dest, tag));
    }

    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return new Prequest(() -> Issend(buf, offset, count, type, dest, tag));
    }

    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return Send_init(buf, offset, count, type, dest, tag);
    }

    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        return new Prequest(() -> Irecv(buf, offset, count, type, source, tag));
    }

    /** Objects have no size that is known beforehand, and count as none. */
    public int Pack_size(int incount, Datatype type) {
        return MPI.call(() -> Math.multiplyExact(incount, type.getByteSize()));
    }

    /** mpiJava's form, since that of MPJ Express takes one of its internal classes. Returns the next position. */
    public int Pack(Object inbuf, int offset, int incount, Datatype type, byte[] outbuf, int position) {
        return MPI.call(() -> {
            ByteBuffer out = ByteBuffer.wrap(outbuf).position(position);
            Buf<?> data = type.at(inbuf, offset, incount).message();
            data.pack(type.map.holdsObjects() ? out.putInt(Math.toIntExact(data.sizeBytes())) : out);
            return out.position();
        });
    }

    public int Unpack(byte[] inbuf, int position, Object outbuf, int offset, int outcount, Datatype type) {
        return MPI.call(() -> {
            ByteBuffer in = ByteBuffer.wrap(inbuf).position(position);
            if (!type.map.holdsObjects()) {
                type.at(outbuf, offset, outcount).view().unpack(in);
                return in.position();
            }
            int bytes = in.getInt();
            type.at(outbuf, offset, outcount).put(ObjectMessages.decode(in.slice(in.position(), bytes)));
            return in.position() + bytes;
        });
    }
}
