package org.mpj.internal.objects;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.comm.AllocatingCollectives;
import org.mpj.internal.comm.CollectiveCalls;
import org.mpj.internal.comm.CommState;
import org.mpj.internal.comm.InternalCollectives;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.schedule.Collective;

/** The collectives on objects within one group. Each first makes the lengths known, and whether any rank could not encode. */
final class IntraObjects<T> implements ObjectCollectives<T> {
    private final Encoding<T> encoding;
    private final CommState comm;
    private final CollectiveCalls calls;

    IntraObjects(Encoding<T> encoding) {
        this.encoding = encoding;
        this.comm = encoding.comm;
        this.calls = comm.collectives;
    }

    @Override
    public @Nullable T bcast(@Nullable T value, int root) {
        byte[] bytes = calls.exclusive("bcast", () -> {
            boolean isRoot = isRoot("bcast", root);
            Encoding.Attempt own = calls.checked(
                    "bcast", () -> encoding.tryEncode("bcast", isRoot ? Collections.singletonList(value) : List.of()));
            return bcastEncoded("bcast", own, root);
        });
        return comm.rank() == root ? value : encoding.decode("bcast", bytes);
    }

    private byte[] bcastEncoded(String call, Encoding.Attempt own, int root) {
        long length = calls.checked(
                call,
                () -> InternalCollectives.bcast(
                        comm, own.parts().isEmpty() ? -1 : own.parts().get(0).length, root));
        encoding.check(call, own, length < 0 ? root : comm.size());
        if (comm.rank() != root) {
            return AllocatingCollectives.receive(comm, Collective.BCAST, root, length);
        }
        calls.run("bcast", Collective.BCAST, null, Data.of(own.parts().get(0)), null, root);
        return own.parts().get(0);
    }

    @Override
    public T scatter(@Nullable List<? extends T> values, int root) {
        return encoding.decode("scatter", calls.exclusive("scatter", () -> scatterEncoded(values, root)));
    }

    private byte[] scatterEncoded(@Nullable List<? extends T> values, int root) {
        boolean isRoot = isRoot("scatter", root);
        Encoding.Attempt own = calls.checked(
                "scatter",
                () -> encoding.tryEncode("scatter", isRoot ? encoding.onePerRank("scatter", values) : List.of()));
        long[] lengths = new long[isRoot ? comm.size() : 0];
        Arrays.setAll(lengths, peer -> own.failure() == null ? own.parts().get(peer).length : -1);
        long length = calls.checked("scatter", () -> {
            long[] mine = new long[1];
            calls.run("scatter", Collective.SCATTER, Data.of(lengths), Data.of(mine), null, root);
            return mine[0];
        });
        encoding.check("scatter", own, length < 0 ? root : comm.size());
        if (!isRoot) {
            return AllocatingCollectives.receive(comm, Collective.SCATTERV, root, length);
        }
        calls.run(
                "scatterv",
                Collective.SCATTERV,
                Encoding.asBlocks(own.parts()),
                Data.of(own.parts().get(root)),
                null,
                root);
        return own.parts().get(root);
    }

    @Override
    public List<T> gather(T value, int root) {
        byte[][] all = calls.exclusive("gather", () -> {
            isRoot("gather", root);
            return AllocatingCollectives.gatherBytes(comm, encodeOwn("gather", value, root), root);
        });
        return comm.rank() == root ? decodeAll("gather", all) : List.of();
    }

    @Override
    public List<T> allgather(T value) {
        return decodeAll(
                "allgather",
                calls.exclusive(
                        "allgather",
                        () -> AllocatingCollectives.allgatherBytes(
                                comm, encodeOwn("allgather", value, ObjectAgreement.NO_ROOT))));
    }

    @Override
    public List<T> alltoall(List<? extends T> values) {
        return decodeAll("alltoall", calls.exclusive("alltoall", () -> {
            List<byte[]> parts = encoding.encodeTogether(
                    "alltoall", () -> encoding.onePerRank("alltoall", values), ObjectAgreement.NO_ROOT);
            return AllocatingCollectives.alltoallBytes(comm, Encoding.asBlocks(parts));
        }));
    }

    @Override
    public Optional<T> reduce(T value, BinaryOperator<T> operator, int root) {
        byte[] result = calls.exclusive("reduce", () -> reduceEncoded("reduce", value, operator, root));
        return comm.rank() == root ? Optional.of(encoding.decode("reduce", result)) : Optional.empty();
    }

    @Override
    public T allreduce(T value, BinaryOperator<T> operator) {
        return encoding.decode("allreduce", calls.exclusive("allreduce", () -> {
            byte[] result = reduceEncoded("allreduce", value, operator, 0);
            return bcastEncoded("allreduce", new Encoding.Attempt(List.of(result), null), 0);
        }));
    }

    private byte[] reduceEncoded(String call, T value, BinaryOperator<T> operator, int root) {
        isRoot(call, root);
        return calls.checked(call, () -> new ObjectReduction<>(encoding, call, operator))
                .toRank(value, root);
    }

    /** Refuses the call if the root is no rank. */
    private boolean isRoot(String call, int root) {
        return calls.checked(call, () -> {
            comm.checkRank(call, "root", root);
            return comm.rank() == root;
        });
    }

    private Data encodeOwn(String call, T value, int root) {
        return Data.of(encoding.encodeTogether(call, () -> Collections.singletonList(value), root)
                .get(0));
    }

    private List<T> decodeAll(String call, byte[][] all) {
        return IntStream.range(0, comm.size())
                .mapToObj(peer -> encoding.decodeAndDrop(call, all, peer))
                .toList();
    }
}
