package org.mpj.runtime.rank;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Pattern;
import org.mpj.PeerFailedException;
import org.mpj.runtime.control.ControlMessage;

/** Turns an exception into its report. */
public final class Failures {
    /** A chain of causes may be a cycle. */
    private static final int MAX_CAUSES = 100;

    private static final int MAX_TRACE_CHARS = 1 << 20;

    public static final String API_HINT =
            "\nthe program is written for the package mpi: --api mpijava is that of MPJ Express and mpiJava,"
                    + " and --api openmpi that of Open MPI";

    private static final Pattern NEEDS_API =
            Pattern.compile("(NoClassDefFound|NoSuchMethod|NoSuchField)Error: .*\\bmpi[./][A-Z]");

    private Failures() {}

    public static ControlMessage.Threw describe(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        trace.getBuffer().setLength(Math.min(MAX_TRACE_CHARS, trace.getBuffer().length()));
        return new ControlMessage.Threw(trace.toString().stripTrailing() + apiHint(failure), missingPeer(failure));
    }

    /** What to add to the report of a failure to link with the package {@code mpi}; else nothing. */
    static String apiHint(Throwable failure) {
        boolean onOldLibrary = ClassLoader.getSystemResource("mpjdev/MPJDev.class") != null
                && System.getProperty(RankMain.LEADING_COUNT) == null;
        return onOldLibrary
                        || NEEDS_API.matcher(failure + " " + failure.getCause()).find()
                ? API_HINT
                : "";
    }

    /** Looks through the causes too, since futures and programs wrap what they catch. */
    private static int missingPeer(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof PeerFailedException complaint) {
                return complaint.worldRank().orElse(ControlMessage.Threw.UNKNOWN_PEER);
            }
            cause = cause.getCause();
        }
        return ControlMessage.Threw.NO_PEER;
    }
}
