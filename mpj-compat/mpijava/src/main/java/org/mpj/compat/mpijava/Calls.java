package org.mpj.compat.mpijava;

import java.util.function.Supplier;

/** What every call translates: its errors, its ranks and its tags. */
public final class Calls {
    public static final int ANY = -2;
    public static final int PROC_NULL = -3;
    public static final int UNDEFINED = -1;

    /** Programs send with negative tags, and with ANY_TAG. Those travel as the tags above this one. */
    public static final int TAG_UB = Integer.MAX_VALUE - 0x10000;

    private Calls() {}

    public static <T> T get(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            throw translate(e);
        }
    }

    public static void run(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            throw translate(e);
        }
    }

    private static RuntimeException translate(RuntimeException failure) {
        return failure instanceof mpi.MPIException ? failure : new mpi.MPIException(failure);
    }

    public static int peer(int rank) {
        return rank == PROC_NULL
                ? org.mpj.Comm.PROC_NULL
                : rank == ANY ? org.mpj.Comm.ANY_SOURCE : rank < 0 ? UNDEFINED : rank;
    }

    public static int theirRank(int rank) {
        return switch (rank) {
            case org.mpj.Comm.PROC_NULL -> PROC_NULL;
            case org.mpj.Comm.ANY_SOURCE -> ANY;
            case org.mpj.Group.UNDEFINED -> UNDEFINED;
            default -> rank;
        };
    }

    public static int sendTag(int tag) {
        if (tag > TAG_UB) {
            throw new IllegalArgumentException("the tag is " + tag + ", but the largest is " + TAG_UB);
        }
        return tag < 0 && (tag & Integer.MAX_VALUE) > TAG_UB ? tag & Integer.MAX_VALUE : tag;
    }

    public static int receiveTag(int tag) {
        return tag == ANY ? org.mpj.Comm.ANY_TAG : sendTag(tag);
    }

    public static int theirTag(int tag) {
        return tag == org.mpj.Comm.ANY_TAG ? ANY : tag > TAG_UB ? tag | Integer.MIN_VALUE : tag;
    }
}
