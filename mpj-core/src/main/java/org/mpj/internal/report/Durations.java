package org.mpj.internal.report;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Lengths of time, for people to read. */
public final class Durations {
    private Durations() {}

    /** As in {@code 30 s} or {@code 0.25 s}. */
    public static String show(Duration duration) {
        return BigDecimal.valueOf(TimeUnit.MILLISECONDS.convert(duration), 3)
                        .stripTrailingZeros()
                        .toPlainString() + " s";
    }
}
