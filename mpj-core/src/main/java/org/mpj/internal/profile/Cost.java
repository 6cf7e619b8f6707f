package org.mpj.internal.profile;

/**
 * What a site, a thread or a rank has spent. The four times do not overlap.
 *
 * @param calls how often the call was made, or the region opened
 * @param waitNanos in MPJ, with nothing to do until a peer acts
 * @param moveNanos in MPJ, and neither waiting nor encoding
 * @param encodeNanos in a codec
 * @param programNanos in a region, and outside MPJ
 */
public record Cost(long calls, long bytes, long waitNanos, long moveNanos, long encodeNanos, long programNanos) {
    public static final Cost NONE = new Cost(0, 0, 0, 0, 0, 0);

    public long nanos() {
        return waitNanos + moveNanos + encodeNanos + programNanos;
    }

    public Cost plus(Cost other) {
        return new Cost(
                calls + other.calls,
                bytes + other.bytes,
                waitNanos + other.waitNanos,
                moveNanos + other.moveNanos,
                encodeNanos + other.encodeNanos,
                programNanos + other.programNanos);
    }
}
