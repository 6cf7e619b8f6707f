package org.mpj.compat.shared;

import java.util.List;
import org.mpj.Blocks;
import org.mpj.Buf;
import org.mpj.Collectives;
import org.mpj.Request;
import org.mpj.internal.bridge.Bridge;
import org.mpj.topology.Topology;

/**
 * Who sends a block to whom, as two of the library's collectives: one for the headers, and one for the blocks. A rank's
 * list of blocks is empty if it sends or receives none.
 *
 * @param name the call, for messages
 * @param allHearEachSender whether, within one group, each rank that sends a block sends one to every rank
 */
public record Pattern(String name, boolean allHearEachSender, Call<Headers> headers, Call<List<Buf<?>>> blocks) {
    /** Calls one collective. */
    interface Call<B> {
        void submit(Collectives<Request> form, B out, B in);
    }

    static final Buf<?> EMPTY = Buf.of(new byte[0]);

    public static final Pattern ALLGATHER = new Pattern(
            "allgather",
            true,
            (form, out, in) -> form.allgather(out.view(), in.view()),
            (form, out, in) -> form.allgatherv(only(out), all(in)));

    public static final Pattern ALLTOALL = new Pattern(
            "alltoall",
            true,
            (form, out, in) -> form.alltoall(out.view(), in.view()),
            (form, out, in) -> form.alltoallv(all(out), all(in)));

    public static Pattern bcast(int root) {
        return new Pattern(
                "bcast",
                true,
                (form, out, in) -> form.bcast((out.size() == 0 ? in : out).view(), root),
                (form, out, in) -> form.bcast(only(out.isEmpty() ? in : out), root));
    }

    public static Pattern gather(int root) {
        return new Pattern(
                "gather",
                false,
                (form, out, in) -> form.gather(out.view(), in.view(), root),
                (form, out, in) -> form.gatherv(only(out), all(in), root));
    }

    public static Pattern scatter(int root) {
        return new Pattern(
                "scatter",
                true,
                (form, out, in) -> form.scatter(out.view(), in.view(), root),
                (form, out, in) -> form.scatterv(all(out), only(in), root));
    }

    /** One block for each edge of a topology. */
    public static Pattern neighbors(String name, Topology topology) {
        int[] sources = topology.sources();
        return new Pattern(
                name,
                false,
                (form, out, in) -> Bridge.get().exchange(form, name, out::each, in::each, sources),
                (form, out, in) -> Bridge.get().exchange(form, name, () -> all(out), () -> all(in), sources));
    }

    private static Buf<?> only(List<Buf<?>> blocks) {
        return blocks.isEmpty() ? EMPTY : blocks.get(0);
    }

    private static Blocks<Object> all(List<Buf<?>> blocks) {
        return Blocks.of(blocks);
    }
}
