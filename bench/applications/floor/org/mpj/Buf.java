package org.mpj;

/** A stretch of an int[] or a double[]; with counts and offsets, one for each rank. */
public record Buf(Object array, int at, int count, int[] counts, int[] offsets) {
    public static Buf of(double[] array) { return new Buf(array, 0, array.length, null, null); }
    public static Buf of(int[] array) { return new Buf(array, 0, array.length, null, null); }
    public Buf slice(long offset, long length) { return new Buf(array, (int) offset, (int) length, null, null); }
    public Buf blocks(int[] counts, int[] offsets) { return new Buf(array, 0, count, counts, offsets); }
    public Buf blocks(int[] counts) { return Comm.lacking(); }
    public Buf from(long offset) { return Comm.lacking(); }
    public Buf asOne(Datatype<?> type) { return Comm.lacking(); }
}
