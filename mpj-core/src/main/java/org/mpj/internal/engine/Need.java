package org.mpj.internal.engine;

import java.util.ArrayList;
import java.util.List;
import org.mpj.internal.report.CallLocation;
import org.mpj.internal.report.ReportLine;

/**
 * One thing that a {@link Goal} lacks.
 *
 * @param collective its name; empty for a message
 * @param role what {@code peer} is: the source, the dest or the root; empty if there is none
 * @param from the members that could give it; none for any source
 */
public record Need(Context context, String collective, String role, int peer, int tag, List<Integer> from) {
    static final String SOURCE = "source";

    static Need message(Context context, String role, int peer, int tag) {
        return new Need(context, "", role, peer, tag, peer < 0 ? List.of() : List.of(peer));
    }

    /** A collective's. It has no root if that is negative. */
    public static Need collective(Context context, String name, int root, List<Integer> from) {
        return new Need(context, name, root < 0 ? "" : "root", root, 0, from);
    }

    /** As in {@code recv(source 1, tag 7) on "world" at Solver.java:31}. */
    ReportLine describe(CallLocation site) {
        String end = " on \"" + context.name() + "\"" + site.at();
        if (collective.isEmpty()) {
            return line(site.call() + "(" + role + " ", ", " + Context.describeTag(tag) + ")" + end);
        }
        String call = site.call().equalsIgnoreCase(collective) ? site.call() : site.call() + ", in " + collective;
        return role.isEmpty() ? ReportLine.of(call + end) : line(call + "(" + role + " ", ")" + end);
    }

    private ReportLine line(String before, String after) {
        return peer < 0
                ? ReportLine.of(before + "ANY_SOURCE" + after)
                : ReportLine.about(before, peer, context.rank(), context.size(), after);
    }

    /** How a receive differs from what would take a message, if that is in just one way. Else empty. */
    String nearMiss(Context home, Arrival message) {
        if (!role.equals(SOURCE) || message.source >= home.size()) {
            return "";
        }
        List<String> differences = new ArrayList<>();
        if (peer >= 0 && context.peer(peer) != home.peer(message.source)) {
            differences.add("another source");
        }
        if (tag != Context.ANY_TAG && tag != message.tag) {
            differences.add("tag " + tag);
        }
        if (context != home) {
            differences.add("it on \"" + context.name() + "\"");
        }
        return differences.size() == 1 ? "; a near miss: this rank waits for " + differences.get(0) : "";
    }
}
