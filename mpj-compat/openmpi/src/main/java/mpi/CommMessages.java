package mpi;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.mpj.Buf;
import org.mpj.SendMode;

/** The messages of a {@link Comm} between two ranks. */
abstract class CommMessages extends CommBase {
    CommMessages(@Nullable Object target) {
        super(target);
    }

    private void send(SendMode mode, @Nullable Object buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        run(() -> checked(dest, tag).send(Memory.view(buf, count, type), dest, tag, mode));
    }

    private Request iSend(SendMode mode, @Nullable Object buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return start(() -> checked(dest, tag).isend(Memory.view(buf, count, type), dest, tag, mode));
    }

    /** A program may free the datatype while the request lives. */
    private Prequest sendInit(SendMode mode, @Nullable Object buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        Datatype kept = call(type::clone);
        return new Prequest(this, () -> iSend(mode, buf, count, kept, dest, tag));
    }

    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    public Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sendInit(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    public Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    public Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sendInit(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    public Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sendInit(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    public Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return iSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    public Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return sendInit(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return new Status(call(() -> checked(source, tag).recv(Memory.room(buf, count, type), source, tag)));
    }

    public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return start(() -> checked(source, tag).irecv(Memory.room(buf, count, type), source, tag));
    }

    public Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        Datatype kept = call(type::clone);
        return new Prequest(this, () -> iRecv(buf, count, kept, source, tag));
    }

    public Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        return new Status(call(() -> {
            checked(dest, sendtag);
            return checked(source, recvtag)
                    .sendrecv(
                            Memory.view(sendbuf, sendcount, sendtype),
                            dest,
                            sendtag,
                            Memory.room(recvbuf, recvcount, recvtype),
                            source,
                            recvtag);
        }));
    }

    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return new Status(call(() -> {
            checked(dest, sendtag);
            Buf<Object> both = Memory.view(buf, count, type);
            return checked(source, recvtag).sendrecv(both, dest, sendtag, both, source, recvtag);
        }));
    }

    public Status probe(int source, int tag) throws MPIException {
        return new Status(call(() -> checked(source, tag).probe(source, tag)));
    }

    public @Nullable Status iProbe(int source, int tag) throws MPIException {
        return call(() -> checked(source, tag).iprobe(source, tag))
                .map(Status::new)
                .orElse(null);
    }

    /** Returns the next position. */
    public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        return call(() -> {
            ByteBuffer out = ByteBuffer.wrap(outbuf).position(position);
            Memory.view(inbuf, incount, type).pack(out);
            return out.position();
        });
    }

    public int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return call(() -> {
            ByteBuffer in = ByteBuffer.wrap(inbuf).position(position);
            Memory.view(outbuf, outcount, type).unpack(in);
            return in.position();
        });
    }

    public int packSize(int incount, Datatype type) throws MPIException {
        return call(() -> Math.toIntExact(incount * type.layout().sizeBytes()));
    }
}
