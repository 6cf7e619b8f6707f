package org.mpj.internal.profile;

import static java.util.Objects.requireNonNull;

import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.progress.Observer;
import org.mpj.internal.trace.TraceRecorder;

/**
 * What call sites and the library tell the profile. It is static, since a call site knows no rank. In a JVM that is not profiled,
 * {@link #JVM} is a constant null, so the JIT compiler removes each of these calls. Safe from any thread.
 */
public final class Profiler {
    /** Set by the launcher on the ranks that it wants a profile or a trace of. */
    public static final String PROPERTY = "org.mpj.profiled";

    /** Null unless this JVM is profiled. */
    public static final @Nullable JvmProfile JVM = Boolean.getBoolean(PROPERTY)
            ? new JvmProfile(Boolean.getBoolean(TraceRecorder.PROPERTY) ? new TraceRecorder() : null)
            : null;

    /** In place of a site's number. */
    public static final int NO_SITE = -1;

    private Profiler() {}

    /** For a call site, which calls {@link ThreadProfile#enter} and {@link ThreadProfile#exit} on the result. */
    public static ThreadProfile thread() {
        return requireNonNull(JVM).thread();
    }

    /** Adds to the bytes of the calling thread's call. */
    public static void addBytes(long count) {
        if (JVM != null) {
            JVM.thread().addBytes(count);
        }
    }

    /** Likewise. It does not ask for the length unless the JVM is profiled. */
    public static void addBytes(Data data) {
        if (JVM != null) {
            addBytes(data.bytes());
        }
    }

    /** As {@link #addBytes(long)}, for a call on a window. It may not need the engine, which would name the window for a trace. */
    public static void addAccess(long bytes, Supplier<String> window) {
        if (JVM != null) {
            ThreadProfile thread = JVM.thread();
            thread.addBytes(bytes);
            if (thread.track != null) {
                thread.track.setCommunicator(window.get());
            }
        }
    }

    /** Returns what {@link #endEncoding} needs. */
    public static long beginEncoding() {
        return JVM != null ? System.nanoTime() : 0;
    }

    /** The calling thread has been encoding or decoding objects since {@link #beginEncoding}. */
    public static void endEncoding(long begun) {
        if (JVM != null) {
            JVM.thread().addEncodingSince(begun);
        }
    }

    /** Opens a region, and returns what closes it; or null, if this JVM is not profiled. */
    public static @Nullable Runnable region(String name) {
        return JVM != null ? JVM.thread().regions.open(JVM.sites.numberOfRegion(name)) : null;
    }

    /** Runs steps that MPJ takes by itself, such as joining the job, as one call. Within a call of the program's they are part of that. */
    public static <T extends @Nullable Object> T asOneCall(Site.Kind kind, String name, Supplier<T> steps) {
        if (JVM == null || JVM.thread().call != null) {
            return steps.get();
        }
        ThreadProfile thread = JVM.thread();
        Counters outer = thread.enter(JVM.numberOf(new Site(kind, name, "")));
        try {
            return steps.get();
        } finally {
            thread.exit(outer);
        }
    }

    /** The site of the calling thread's call, for {@link #assist}. */
    public static int currentSite() {
        Counters call = JVM != null ? JVM.thread().call : null;
        return call != null ? call.siteNumber : NO_SITE;
    }

    /** Runs a part of a call that another thread has made. */
    public static <T> T assist(int site, Supplier<T> part) {
        if (site == NO_SITE) {
            return part.get();
        }
        ThreadProfile thread = thread();
        Counters outer = thread.assist(site);
        try {
            return part.get();
        } finally {
            thread.exit(outer);
        }
    }

    /**
     * What a new engine of a profiled JVM is to tell.
     *
     * @param inTransfer whether a long message is under way, so that time with nothing to do is no wait for a late peer
     */
    public static Observer observer(UUID self, BooleanSupplier inTransfer) {
        return new EngineObserver(requireNonNull(JVM), self, inTransfer);
    }
}
