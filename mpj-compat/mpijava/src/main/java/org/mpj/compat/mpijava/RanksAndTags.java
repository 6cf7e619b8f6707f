package org.mpj.compat.mpijava;

/** Translates ranks and tags between mpiJava's numbers and the library's. */
public final class RanksAndTags {
    public static final int ANY = -2;
    public static final int PROC_NULL = -3;
    public static final int UNDEFINED = -1;

    /** Programs send with negative tags, and with ANY_TAG. The library keeps the lowest ints for its collectives. */
    private static final int LOWEST_TAG = -500_000_000;

    /** A program may send with the tag that is the library's {@code ANY_TAG}. That tag travels as this one. */
    private static final int IN_PLACE_OF_WILDCARD = LOWEST_TAG - 1;

    private RanksAndTags() {}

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
        if (tag < LOWEST_TAG) {
            throw new IllegalArgumentException("the tag is " + tag + ", but the lowest is " + LOWEST_TAG);
        }
        return tag == org.mpj.Comm.ANY_TAG ? IN_PLACE_OF_WILDCARD : tag;
    }

    public static int receiveTag(int tag) {
        return tag == ANY ? org.mpj.Comm.ANY_TAG : sendTag(tag);
    }

    public static int theirTag(int tag) {
        return tag == org.mpj.Comm.ANY_TAG ? ANY : tag == IN_PLACE_OF_WILDCARD ? org.mpj.Comm.ANY_TAG : tag;
    }
}
