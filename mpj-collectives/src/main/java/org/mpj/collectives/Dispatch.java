package org.mpj.collectives;

import org.mpj.internal.schedule.Collective;
import org.mpj.internal.schedule.Planner;
import org.mpj.internal.schedule.Sides;
import org.mpj.internal.schedule.Size;
import org.mpj.internal.schedule.Span;
import org.mpj.internal.schedule.Steps;

/** Runs the algorithm that the table names. An algorithm that is built from other collectives comes back here for them. */
final class Dispatch implements Planner {
    private final Table table;

    Dispatch(Table table) {
        this.table = table;
    }

    @Override
    public void plan(Collective collective, int root, Steps steps) {
        Span in = steps.input();
        Span out = steps.output();

        Vector vector = new Vector(in, out);
        switch (collective) {
            case BARRIER, HALO_CHECK -> barrier(steps);
            case BCAST -> bcast(steps, out, root);
            case GATHER -> gather(steps, in, Parts.equal(out, in.bytes()), root);
            case GATHERV -> DirectGather.write(steps, in, Parts.received(out), root);
            case GATHER_LENGTHS -> BinomialGather.write(steps, in, Parts.equal(out, in.bytes()), root);
            case GATHER_TREE -> BinomialGather.write(steps, in, Parts.received(out), root);
            case SCATTER -> scatter(steps, Parts.equal(in, out.bytes()), out, root);
            case SCATTERV -> DirectScatter.write(steps, Parts.sent(in), out, root);
            case ALLGATHER -> allgather(steps, in, Parts.equal(out, in.bytes()));
            case ALLGATHERV ->
                allgather(steps.checking(Parts.received(out).sizes(steps.size())), in, Parts.received(out));
            case ALLTOALL -> alltoall(steps, in, out);
            case ALLTOALLV -> alltoallv(steps, Parts.sent(in), Parts.received(out));
            case REDUCE -> reduce(steps, vector, root);
            case ALLREDUCE -> allreduce(steps, vector);
            case REDUCE_SCATTER ->
                reduceScatter(steps.checking(Parts.sent(in).sizes(steps.size())), Parts.sent(in), out);
            case SCAN -> DoublingScan.inclusive(steps, in, out);
            case EXSCAN -> DoublingScan.exclusive(steps, in, out);
            case EXCHANGE, OBJECT_EXCHANGE -> {
                if (steps.isAtMost(in.bytes(), 0)) {
                    barrier(steps);
                } else {
                    alltoall(steps, in, out);
                }
            }
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL, HALO, ALLGATHER_ACROSS ->
                throw new IllegalArgumentException(collective + " has a planner of its own");
        }
    }

    @Override
    public Planner between(Sides sides) {
        return new TwoGroups(this, sides);
    }

    @Override
    public boolean isForced(Collective collective) {
        return table.isForced(collective);
    }

    @Override
    public boolean exchangesByNbx(int ranks) {
        return table.exchange(ranks) == Algorithm.NBX;
    }

    private void barrier(Steps steps) {
        Hosts hosts = new Hosts(steps);
        switch (table.barrier(hosts)) {
            case TWO_LEVEL -> TwoLevelBarrier.write(hosts);
            default -> DisseminationBarrier.write(steps);
        }
    }

    void bcast(Steps steps, Span data, int root) {
        Hosts hosts = new Hosts(steps);
        switch (table.bcast(hosts, data.bytes())) {
            case TWO_LEVEL -> TwoLevelBcast.write(this, hosts, data, root);
            case SCATTER_ALLGATHER -> ScatterAllgatherBcast.write(this, steps, data, root);
            default -> BinomialBcast.write(steps, data, root);
        }
    }

    private void gather(Steps steps, Span mine, Parts all, int root) {
        switch (table.gather(steps, mine.bytes())) {
            case DIRECT -> DirectGather.write(steps, mine, all, root);
            default -> BinomialGather.write(steps, mine, all, root);
        }
    }

    private void scatter(Steps steps, Parts all, Span mine, int root) {
        switch (table.scatter(steps, mine.bytes())) {
            case DIRECT -> DirectScatter.write(steps, all, mine, root);
            default -> BinomialScatter.write(steps, all, mine, root);
        }
    }

    void allgather(Steps steps, Span mine, Parts all) {
        Hosts hosts = new Hosts(steps);
        steps.copy(mine, all.get(steps.rank()));
        switch (table.allgather(hosts, all.whole().bytes())) {
            case TWO_LEVEL -> TwoLevelAllgather.write(this, hosts, all);
            case RING -> RingAllgather.write(steps, all);
            case DOUBLING -> DoublingAllgather.write(steps, all);
            default -> BruckAllgather.write(steps, all);
        }
    }

    private void alltoall(Steps steps, Span input, Span output) {
        Hosts hosts = new Hosts(steps);
        Size blockBytes = input.bytes().dividedBy(Size.of(steps.size()));
        Parts out = Parts.equal(input, blockBytes);
        Parts in = Parts.equal(output, blockBytes);
        switch (table.alltoall(hosts, blockBytes)) {
            case TWO_LEVEL -> TwoLevelAlltoall.equal(steps, out, in, table.relayBlock);
            case BRUCK -> BruckAlltoall.write(steps, out, in);
            // Empty blocks go too, so that ranks which disagree on the size find that out.
            default -> PairsAlltoall.write(steps, out::get, in::get);
        }
    }

    private void alltoallv(Steps steps, Parts out, Parts in) {
        switch (table.alltoallv(new Hosts(steps))) {
            case TWO_LEVEL -> TwoLevelAlltoall.varying(steps, out, in, table.relayBlock);
            default -> PairsAlltoall.write(steps.unlessEmpty(), out::get, in::get);
        }
    }

    void reduce(Steps steps, Vector vector, int root) {
        switch (table.reduce(steps, vector.bytes())) {
            case HALVING -> HalvingReduce.write(steps, vector, root);
            default -> BinomialReduce.write(steps, vector, root);
        }
    }

    void allreduce(Steps steps, Vector vector) {
        Hosts hosts = new Hosts(steps);
        switch (table.allreduce(hosts, vector.bytes(), steps.isCommutative())) {
            case TWO_LEVEL -> TwoLevelAllreduce.write(this, hosts, vector);
            case RING -> RingAllreduce.write(steps, vector);
            case HALVING -> HalvingAllreduce.write(steps, vector);
            default -> DoublingAllreduce.write(steps, vector);
        }
    }

    private void reduceScatter(Steps steps, Parts input, Span output) {
        switch (table.reduceScatter(new Hosts(steps), input.whole().bytes(), steps.isCommutative())) {
            case RING -> RingReduceScatter.write(steps, input, output);
            default -> HalvingReduceScatter.write(steps, input, output);
        }
    }
}
