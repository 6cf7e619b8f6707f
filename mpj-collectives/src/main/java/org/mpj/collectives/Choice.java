package org.mpj.collectives;

import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mpj.spi.Settings;

/** One collective's algorithms, and the one that its property forces, if any. */
final class Choice {
    static final String PREFIX = "mpj.collective.";

    private @Nullable Algorithm forced;

    Choice(Settings settings, String collective, Algorithm... offered) {
        String name = settings.text(PREFIX + collective).orElse("auto").strip();
        for (Algorithm algorithm : offered) {
            if (algorithm.toString().equals(name)) {
                forced = algorithm;
            }
        }
        if (forced == null && !name.equals("auto")) {
            throw new IllegalArgumentException(PREFIX + collective + " is \"" + name + "\", but must be auto or one of "
                    + Arrays.toString(offered));
        }
    }

    /** The forced algorithm, unless there is none or it is among those that cannot serve this call. */
    Algorithm or(Algorithm usual, Set<Algorithm> unfit) {
        return forced == null || unfit.contains(forced) ? usual : forced;
    }

    boolean isForced() {
        return forced != null;
    }
}
