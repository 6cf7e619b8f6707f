package org.mpj.internal.inspect;

import java.util.ArrayList;
import java.util.List;
import org.mpj.internal.coll.CollectiveOperation;
import org.mpj.internal.p2p.Context;
import org.mpj.internal.p2p.PostedOperation;
import org.mpj.internal.p2p.Send;
import org.mpj.internal.p2p.UnexpectedMessage;
import org.mpj.internal.progress.WaitCondition;
import org.mpj.internal.report.CallLocation;
import org.mpj.internal.report.ReportLine;
import org.mpj.internal.schedule.Call;

/**
 * A send, a receive, a collective, an agreement or a {@link TargetedOperation} that a thread waits for, as a report shows it.
 *
 * @param collective its name; empty for a message
 * @param role what {@code peer} is: the source, the dest, the root or the target; empty if there is none
 * @param from the members that could give it; none for any source
 */
record AwaitedOperation(Context context, String collective, String role, int peer, int tag, List<Integer> from) {
    static final String SOURCE = "source";
    private static final String TARGET = "target";

    /** What a condition waits for now. */
    static List<AwaitedOperation> of(WaitCondition condition) {
        List<AwaitedOperation> awaited = new ArrayList<>();
        for (WaitCondition part : condition.pending()) {
            if (part instanceof PostedOperation posted) {
                awaited.add(message(posted.context, SOURCE, posted.wantedSource(), posted.wantedTag()));
            } else if (part instanceof Send send) {
                awaited.add(message(send.context, "dest", send.dest(), send.tag()));
            } else if (part instanceof TargetedOperation targeted) {
                awaited.add(new AwaitedOperation(
                        targeted.context(), "", TARGET, targeted.target(), 0, targeted.awaitedRanks()));
            } else if (part instanceof AgreementOperation agreement) {
                awaited.add(new AwaitedOperation(agreement.context(), agreement.call(), "", 0, 0, List.of()));
            } else if (part instanceof CollectiveOperation running) {
                Call call = running.call();
                String role = call.collective.hasRoot && call.root >= 0 ? "root" : "";
                awaited.add(new AwaitedOperation(
                        running.context, call.collective.label, role, call.root, 0, running.awaitedRanks()));
            }
        }
        return awaited;
    }

    private static AwaitedOperation message(Context context, String role, int peer, int tag) {
        return new AwaitedOperation(context, "", role, peer, tag, peer < 0 ? List.of() : List.of(peer));
    }

    /** As in {@code recv(source 1, tag 7) on "world" at Solver.java:31}. */
    ReportLine describe(CallLocation site) {
        String end = " on \"" + context.name() + "\"" + site.at();
        if (collective.isEmpty()) {
            return line(
                    site.call() + "(" + role + " ",
                    (role.equals(TARGET) ? "" : ", " + Context.describeTag(tag)) + ")" + end);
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
    String nearMiss(Context home, UnexpectedMessage message) {
        if (!role.equals(SOURCE) || message.source() >= home.size()) {
            return "";
        }
        List<String> differences = new ArrayList<>();
        if (peer >= 0 && context.peer(peer) != home.peer(message.source())) {
            differences.add("another source");
        }
        if (tag != Context.ANY_TAG && tag != message.tag()) {
            differences.add("tag " + tag);
        }
        if (context != home) {
            differences.add("it on \"" + context.name() + "\"");
        }
        return differences.size() == 1 ? "; a near miss: this rank waits for " + differences.get(0) : "";
    }
}
