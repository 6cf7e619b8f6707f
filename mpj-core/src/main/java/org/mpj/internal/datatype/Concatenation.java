package org.mpj.internal.datatype;

/** Ranges of other data, one after the other. Any of them may be empty. */
public abstract class Concatenation extends Data {
    /** One range of other data, which may be cut at any byte. */
    public static Data range(Data whole, long at, long bytes) {
        return new Concatenation() {
            @Override
            protected int parts() {
                return 1;
            }

            @Override
            protected Data source(int part) {
                return whole;
            }

            @Override
            protected long offset(int part) {
                return at;
            }

            @Override
            protected long start(int part) {
                return part * bytes;
            }
        };
    }

    protected abstract int parts();

    /** The data that a part is a range of. */
    protected abstract Data source(int part);

    /** Where a part starts in its source. */
    protected abstract long offset(int part);

    /** Where a part starts in this data. The part after the last starts at the end. */
    protected abstract long start(int part);

    @Override
    public final long bytes() {
        return start(parts());
    }

    /** The part that holds a byte. */
    protected final int partAt(long at) {
        int low = 0;
        for (int high = parts() - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (start(middle + 1) > at) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /** Where a byte of this data lies in the source of its part. */
    protected final long inSource(int part, long at) {
        return offset(part) + at - start(part);
    }

    /** How many of the bytes from {@code at} on lie in its part. */
    private long lengthIn(int part, long at, long bytes) {
        return Math.min(bytes, start(part + 1) - at);
    }

    @Override
    public final void pack(long at, WireBuffer out, int index, int bytes) {
        for (int done = 0, step; done < bytes; done += step) {
            int part = partAt(at + done);
            step = (int) lengthIn(part, at + done, bytes - done);
            source(part).pack(inSource(part, at + done), out, index + done, step);
        }
    }

    @Override
    public final void unpack(long at, WireBuffer in, int index, int bytes) {
        for (int done = 0, step; done < bytes; done += step) {
            int part = partAt(at + done);
            step = (int) lengthIn(part, at + done, bytes - done);
            source(part).unpack(inSource(part, at + done), in, index + done, step);
        }
    }

    @Override
    public final void copyTo(long at, Data target, long targetAt, long bytes, Staging staging) {
        for (long done = 0, step; done < bytes; done += step) {
            int part = partAt(at + done);
            step = lengthIn(part, at + done, bytes - done);
            source(part).copyTo(inSource(part, at + done), target, targetAt + done, step, staging);
        }
    }

    @Override
    protected final void copyFrom(Data source, long sourceAt, long at, long bytes, Staging staging) {
        for (long done = 0, step; done < bytes; done += step) {
            int part = partAt(at + done);
            step = lengthIn(part, at + done, bytes - done);
            source.copyTo(sourceAt + done, source(part), inSource(part, at + done), step, staging);
        }
    }

    @Override
    public final long signature(long at, long bytes) {
        return combine(at, bytes, false);
    }

    @Override
    public final long expected(long at, long bytes) {
        return combine(at, bytes, true);
    }

    private long combine(long at, long bytes, boolean receiving) {
        long combined = Signature.BYTES;
        for (long done = 0, step; done < bytes; done += step) {
            int part = partAt(at + done);
            long from = inSource(part, at + done);
            step = lengthIn(part, at + done, bytes - done);
            long next =
                    receiving ? source(part).expected(from, step) : source(part).signature(from, step);
            combined = done == 0 ? next : Signature.loosely(combined, next);
        }
        return combined;
    }
}
