package org.mpj.runtime.rank;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Stands in for {@link RankLogging} where the launcher runs from a program's own dependencies, which lack Logback. It prints
 * warnings and errors only. Without it SLF4J would drop them, and they may be all that explains a hang.
 */
public final class PlainLogging implements SLF4JServiceProvider {
    /** For SLF4J. */
    public PlainLogging() {}

    @Override
    public void initialize() {}

    @Override
    public ILoggerFactory getLoggerFactory() {
        return Warnings::new;
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return new BasicMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    /** The form of a line in a rank's log. */
    static String line(Object level, String logger, String message) {
        return "rank " + System.getProperty(RankLogging.RANK_PROPERTY, "0") + " " + level + " " + logger + ": "
                + message + System.lineSeparator();
    }

    private static final class Warnings extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1;

        Warnings(String name) {
            this.name = name;
        }

        @Override
        protected void handleNormalizedLoggingCall(
                Level level,
                @Nullable Marker marker,
                String pattern,
                Object @Nullable [] arguments,
                @Nullable Throwable cause) {
            StringWriter stack = new StringWriter();
            if (cause != null) {
                cause.printStackTrace(new PrintWriter(stack));
            }
            System.err.print(line(level, name, MessageFormatter.basicArrayFormat(pattern, arguments)) + stack);
        }

        @Override
        protected @Nullable String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        public boolean isTraceEnabled() {
            return false;
        }

        @Override
        public boolean isDebugEnabled() {
            return false;
        }

        @Override
        public boolean isInfoEnabled() {
            return false;
        }

        @Override
        public boolean isWarnEnabled() {
            return true;
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }
    }
}
