package org.mpj;

/** The constants, and the calls that the floor lacks. Those are declared only so that all of Apps.java compiles. */
public interface Comm {
    int PROC_NULL = -3, ANY_SOURCE = -1, ANY_TAG = -1;

    static <T> T lacking() { throw new UnsupportedOperationException("the floor cannot run this application"); }

    default Status probe(int source, int tag) { return lacking(); }
    default void gather(Buf mine, Buf all, int root) { lacking(); }
    default int[] allgather(int value) { return lacking(); }
    default void allgatherv(Buf mine, Buf all) { lacking(); }
    default void reduce(Buf mine, Buf result, Op op, int root) { lacking(); }
    default void scan(Buf mine, Buf result, Op op) { lacking(); }
}
