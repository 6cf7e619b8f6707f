package org.mpj.runtime.rank;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Logback for a program that brings no SLF4J provider: to standard error, with the rank. The launcher names this class
 * in the property {@code slf4j.provider}; it is in no service file, so it never affects a program that embeds MPJ.
 * Logback's own provider would search for configuration files and parse a pattern, which slows every rank's start.
 */
public final class RankLogging implements SLF4JServiceProvider {
    /** The least level that is logged. */
    public static final String LEVEL_PROPERTY = "mpj.log.level";

    /** Names the rank. It is a property, since loading this class needs Logback, which is optional. */
    public static final String RANK_PROPERTY = "org.mpj.rank";

    private final LoggerContext context = new LoggerContext();
    private final IMarkerFactory markers = new BasicMarkerFactory();
    private final MDCAdapter mdc = new LogbackMDCAdapter();

    /** For SLF4J. */
    public RankLogging() {}

    @Override
    public void initialize() {
        context.setMDCAdapter(mdc);
        StandardError appender = new StandardError();
        appender.setContext(context);
        appender.start();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(appender);
        String wanted = System.getProperty(LEVEL_PROPERTY, "warn");
        Level level = Level.toLevel(wanted, Level.WARN);
        root.setLevel(level);
        context.start();
        if (!level.toString().equalsIgnoreCase(wanted)) {
            root.warn("{} must be off, error, warn, info, debug or trace, but it is \"{}\"", LEVEL_PROPERTY, wanted);
        }
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return context;
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return mdc;
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    private static final class StandardError extends AppenderBase<ILoggingEvent> {

        @Override
        protected void append(ILoggingEvent event) {
            String line = PlainLogging.line(event.getLevel(), event.getLoggerName(), event.getFormattedMessage());
            System.err.print(line + ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
    }
}
