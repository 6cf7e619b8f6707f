package org.mpj;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;

/**
 * The least that can carry the first five applications of Apps.java between two JVMs: one ring each way, and no matching,
 * checks, threads or errors. It is a yardstick for what Java itself costs, and no model for the library.
 */
public final class Communicator implements Comm {
    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int FRAGMENT = 4096, SLOT = 8 * FRAGMENT + 64, SLOTS = 8, HEADER = 128, RING = HEADER + SLOTS * SLOT;

    private final int rank, other, out, in;
    private final ByteBuffer memory;
    private final DoubleBuffer doubles;
    private final IntBuffer ints;
    private final double[] cell = {0};
    private long sent, freed, taken;
    private int spins;

    Communicator(int rank, ByteBuffer shared) {
        this.rank = rank;
        other = 1 - rank;
        out = rank * RING;
        in = other * RING;
        memory = shared.order(ByteOrder.nativeOrder());
        doubles = memory.asDoubleBuffer();
        ints = memory.asIntBuffer();
    }

    private void idle() {
        if ((++spins & 1023) == 0) Thread.yield();
    }

    private void give(Object array, int at, int count) {
        while (sent - freed >= SLOTS) {
            freed = (long) WORD.getAcquire(memory, out);
            idle();
        }
        int slot = out + HEADER + (int) (sent % SLOTS) * SLOT;
        if (!(array instanceof double[] values)) ints.put((slot + 8) / 4, (int[]) array, at, count);
        else if (count == 1) memory.putDouble(slot + 8, values[at]);
        else doubles.put((slot + 8) / 8, values, at, count);
        WORD.setRelease(memory, slot, ++sent);
    }

    private void take(Object array, int at, int count) {
        int slot = in + HEADER + (int) (taken % SLOTS) * SLOT;
        while ((long) WORD.getAcquire(memory, slot) != taken + 1) idle();
        if (!(array instanceof double[] values)) ints.get((slot + 8) / 4, (int[]) array, at, count);
        else if (count == 1) values[at] = memory.getDouble(slot + 8);
        else doubles.get((slot + 8) / 8, values, at, count);
        WORD.setRelease(memory, in, ++taken);
    }

    public int rank() { return rank; }
    public int size() { return 2; }
    public void barrier() { allreduce(0, Op.SUM); }
    public void send(Buf data, int dest, int tag) { if (dest >= 0) give(data.array(), data.at(), data.count()); }
    public void recv(Buf into, int source, int tag) { if (source >= 0) take(into.array(), into.at(), into.count()); }
    public Request irecv(Buf into, int source, int tag) { return source < 0 ? null : new Request(this, into); }

    public Request isend(Buf data, int dest, int tag) {
        send(data, dest, tag);
        return null;
    }

    public void sendrecv(Buf data, int dest, int sendTag, Buf into, int source, int recvTag) {
        send(data, dest, sendTag);
        recv(into, source, recvTag);
    }

    public void bcast(Buf data, int root) {
        if (root == rank) send(data, other, 0);
        else recv(data, other, 0);
    }

    public double allreduce(double value, Op op) {
        cell[0] = value;
        give(cell, 0, 1);
        take(cell, 0, 1);
        return op == Op.SUM ? value + cell[0] : Math.max(value, cell[0]);
    }

    public void alltoall(Buf from, Buf to) {
        int block = from.count() / 2;
        for (int done = 0; done < block; done += FRAGMENT) {
            int count = Math.min(FRAGMENT, block - done);
            give(from.array(), other * block + done, count);
            System.arraycopy(from.array(), rank * block + done, to.array(), rank * block + done, count);
            take(to.array(), other * block + done, count);
        }
    }

    public void alltoallv(Buf from, Buf to) {
        give(from.array(), from.offsets()[other], from.counts()[other]);
        System.arraycopy(from.array(), from.offsets()[rank], to.array(), to.offsets()[rank], from.counts()[rank]);
        take(to.array(), to.offsets()[other], to.counts()[other]);
    }
}
