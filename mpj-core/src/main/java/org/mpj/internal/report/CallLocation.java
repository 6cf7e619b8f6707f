package org.mpj.internal.report;

import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Where a program has called the library.
 *
 * @param call the library's method, or empty
 * @param place as in {@code Solver.java:31}, or empty if the library has made the call for the program
 */
public record CallLocation(String call, String place) {
    private static final Pattern LIBRARY = Pattern.compile(
            "org\\.mpj\\.((internal|compat|io|rma|resilience|topology|spi|tcp|shm|collectives|runtime\\.instrument)\\..*|[^.]*)"
                    + "|mpi\\.[^.]*");

    /** These run the program, so whatever called them is of no interest. */
    private static final Pattern STARTERS =
            Pattern.compile("org\\.mpj\\.(Mpj|resilience\\.Resilient|(internal\\.job|runtime\\.rank)\\..*)");

    /** Whether a class, as in {@code org.mpj.Comm}, is one whose calls are not the program's. */
    public static boolean isOfTheLibrary(String className) {
        return LIBRARY.matcher(className).matches()
                || STARTERS.matcher(className).matches();
    }

    /** That of the calling thread. */
    public static CallLocation here() {
        return StackWalker.getInstance()
                .walk(frames -> of(
                        frames.map(StackWalker.StackFrame::toStackTraceElement).iterator()));
    }

    public static CallLocation of(StackTraceElement[] stack) {
        return of(List.of(stack).iterator());
    }

    private static CallLocation of(Iterator<StackTraceElement> frames) {
        String call = "";
        while (frames.hasNext()) {
            StackTraceElement frame = frames.next();
            if (STARTERS.matcher(frame.getClassName()).matches()) {
                break;
            } else if (LIBRARY.matcher(frame.getClassName()).matches()) {
                call = frame.getMethodName();
            } else if (!isOfTheJdk(frame) && !frame.getClassName().contains("$$Lambda")) {
                return new CallLocation(call, place(frame));
            }
        }
        return new CallLocation(call, "");
    }

    private static boolean isOfTheJdk(StackTraceElement frame) {
        String module = String.valueOf(frame.getModuleName());
        return module.startsWith("java.") || module.startsWith("jdk.");
    }

    private static String place(StackTraceElement frame) {
        return frame.getFileName() == null || frame.getLineNumber() < 0
                ? frame.getClassName() + "." + frame.getMethodName()
                : frame.getFileName() + ":" + frame.getLineNumber();
    }

    /** What ends a line about it. */
    public String at() {
        return place.isEmpty() ? "" : " at " + place;
    }
}
