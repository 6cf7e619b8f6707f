package org.mpj.runtime.rank;

import java.lang.management.ManagementFactory;
import java.util.ServiceLoader;
import org.mpj.internal.ch.qos.logback.classic.Level;
import org.mpj.internal.ch.qos.logback.classic.Logger;
import org.mpj.internal.ch.qos.logback.classic.LoggerContext;
import org.mpj.internal.ch.qos.logback.classic.spi.ILoggingEvent;
import org.mpj.internal.ch.qos.logback.classic.spi.LogbackServiceProvider;
import org.mpj.internal.ch.qos.logback.classic.spi.ThrowableProxyUtil;
import org.mpj.internal.ch.qos.logback.core.AppenderBase;
import org.mpj.internal.report.DebugLog;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Forwards to the program's own SLF4J provider if it has one, and else to our Logback. The search happens here, so a job
 * that logs nothing does not pay for it. This class is in no service file, since SLF4J warns of a second provider.
 */
public final class LogProvider implements SLF4JServiceProvider {
    /** Only the context class loader sees the jars inside a Spring Boot jar. */
    private final SLF4JServiceProvider chosen = ServiceLoader.load(
                    SLF4JServiceProvider.class, SLF4JServiceProvider.class.getClassLoader())
            .findFirst()
            .or(() -> ServiceLoader.load(SLF4JServiceProvider.class).findFirst())
            .orElseGet(OurLogback::new);

    /** For SLF4J. */
    public LogProvider() {}

    @Override
    public void initialize() {
        chosen.initialize();
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return chosen.getLoggerFactory();
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return chosen.getMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return chosen.getMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return chosen.getRequestedApiVersion();
    }

    /** It reads no configuration file. */
    private static final class OurLogback extends LogbackServiceProvider {
        @Override
        public void initialize() {
            LoggerContext context = (LoggerContext) getLoggerFactory();
            context.setMDCAdapter(getMDCAdapter());
            StandardError appender = new StandardError();
            appender.setContext(context);
            appender.start();
            Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
            root.addAppender(appender);
            String wanted = System.getProperty(DebugLog.LEVEL_PROPERTY, "warn");
            Level level = Level.toLevel(wanted, Level.WARN);
            root.setLevel(level);
            if (level.equals(Level.DEBUG)) {
                context.getLogger("org.mpj.internal.io.netty").setLevel(Level.INFO);
            }
            if (DebugLog.isEnabled()) {
                // A debug line may come before Spring Boot has opened its nested jars. Spring Boot would then find that
                // SLF4J does not use its Logback, and refuse to start.
                System.getProperties().putIfAbsent("org.springframework.boot.logging.LoggingSystem", "none");
            }
            context.start();
            if (!level.toString().equalsIgnoreCase(wanted)) {
                root.warn(
                        "{} must be off, error, warn, info, debug or trace, but it is \"{}\"",
                        DebugLog.LEVEL_PROPERTY,
                        wanted);
            }
        }
    }

    private static final class StandardError extends AppenderBase<ILoggingEvent> {
        @Override
        protected void append(ILoggingEvent event) {
            String uptime = event.getLevel().isGreaterOrEqual(Level.INFO)
                    ? ""
                    : "[" + ManagementFactory.getRuntimeMXBean().getUptime() + " ms] ";
            System.err.print(Logging.prefix + " " + event.getLevel() + " " + uptime + event.getLoggerName() + ": "
                    + event.getFormattedMessage() + System.lineSeparator()
                    + ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
    }
}
