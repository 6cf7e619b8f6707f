package org.mpj;

/** Declared only so that all of Apps.java compiles. */
public final class Datatype<A> {
    public static final Datatype<int[]> INT = new Datatype<>();
    public static final Datatype<double[]> DOUBLE = new Datatype<>();

    public Datatype<A> contiguous(long count) { return Comm.lacking(); }
    public Datatype<A> vector(long count, long blockLength, long stride) { return Comm.lacking(); }
}
