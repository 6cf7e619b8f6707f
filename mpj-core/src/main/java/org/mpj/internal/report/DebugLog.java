package org.mpj.internal.report;

import org.slf4j.LoggerFactory;

/**
 * Logs the steps of a start and of a connection. Starting SLF4J would slow every rank's start, so this touches it only if
 * {@link #LEVEL_PROPERTY} asks for such lines.
 */
public final class DebugLog {
    /** The least level that is logged. */
    public static final String LEVEL_PROPERTY = "mpj.log.level";

    private DebugLog() {}

    public static boolean isEnabled() {
        String level = System.getProperty(LEVEL_PROPERTY, "");
        return level.equalsIgnoreCase("debug") || level.equalsIgnoreCase("trace");
    }

    /** The format is SLF4J's. No argument may show a secret. */
    public static void log(Class<?> source, String format, Object... arguments) {
        if (isEnabled()) {
            LoggerFactory.getLogger(source).debug(format, arguments);
        }
    }
}
