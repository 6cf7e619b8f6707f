package org.mpj.runtime.launch;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a launcher watches its job. */
public record Monitoring(
        boolean tagOutput,
        @Nullable Duration timeLimit,
        boolean detectDeadlocks,
        boolean profile,
        @Nullable TraceWriter traceWriter) {}
