package org.mpj.runtime.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import org.mpj.internal.report.CollectiveTotals;
import org.mpj.runtime.control.ControlMessage;
import org.mpj.runtime.control.ControlMessage.Threw;

/**
 * Decides whether a world has failed, and whose fault that is.
 *
 * <p>When a rank goes, those that need it fail too, and their reports may well arrive first. Such a <em>complaint</em>
 * names the missing peer. The <em>culprit</em> is the rank at the end of the chain of complaints.
 */
final class FailureAnalyzer {
    static final int SIGNALLED = 128;
    private static final int MAX_SIGNAL = 64;
    private static final int SIGINT = 2;
    private static final int SIGKILL = 9;
    private static final int SIGTERM = 15;
    private static final int MAX_OTHERS_SHOWN = 3;

    /** The first thing that went wrong with a rank. Without a {@code subject}, the text stands for the whole job. */
    private record Fault(String subject, String text, int exitCode, int missingPeer) {
        boolean isComplaint() {
            return missingPeer != Threw.NO_PEER;
        }

        String firstLine() {
            return text.lines().findFirst().orElse("");
        }

        String asSecondaryLine() {
            return "\nalso, " + subject + firstLine();
        }
    }

    private final RankNames names;
    private final Map<Integer, Fault> faults = new LinkedHashMap<>();
    private final Map<Integer, Integer> exitCodes = new HashMap<>();
    private final SortedMap<Integer, CollectiveTotals> totals = new TreeMap<>();
    private final Map<Integer, String> lateFaults = new LinkedHashMap<>();
    private final Set<Integer> inJob = new HashSet<>();
    private final Set<Integer> waitingToJoin = new HashSet<>();

    /** The ranks whose JVMs have begun to shut down. */
    private final Set<Integer> exiting = new HashSet<>();

    /** The dead that the job has survived, until they are replaced. */
    private final Set<Integer> lost = new HashSet<>();

    /** Why the job could not survive a death. */
    private String remark = "";

    FailureAnalyzer(RankNames names) {
        this.names = names;
    }

    void onMessage(int rank, ControlMessage message) {
        if (message instanceof ControlMessage.Join) {
            inJob.add(rank);

            waitingToJoin.add(rank);
            if (waitingToJoin.size() == names.size()) {
                waitingToJoin.clear();
            }
            blameRanksThatNeverJoined();
        } else if (message instanceof ControlMessage.LeftWith left) {
            totals.merge(rank, left.totals(), CollectiveTotals::plus);
        } else if (message instanceof ControlMessage.FailIfAllSucceed late) {
            lateFaults.putIfAbsent(rank, late.fault());
        } else if (message instanceof ControlMessage.Left) {
            inJob.remove(rank);
        } else if (message instanceof ControlMessage.Exiting) {
            exiting.add(rank);
        } else if (message instanceof ControlMessage.CannotStart cannotStart) {
            faults.putIfAbsent(rank, new Fault("", cannotStart.reason(), 1, Threw.NO_PEER));
        } else if (message instanceof Threw threw) {
            faults.putIfAbsent(rank, new Fault(subject(rank), "threw " + threw.stackTrace(), 1, threw.missingPeer()));
        } else if (message instanceof ControlMessage.Abort abort) {
            int code = abort.exitCode();
            blame(rank, "aborted the job with code " + code, code >= 0 && code <= 255 ? code : 1);
        }
    }

    void exited(int rank, int exitCode) {
        exitCodes.put(rank, exitCode);
        if (exitCode != 0) {
            blame(rank, describeExit(exitCode), exitCode);
        } else if (inJob.contains(rank)) {
            blame(rank, "exited with code 0 without leaving the job", 1);
        }
        blameRanksThatNeverJoined();
        if (allExited() && !failed() && lost.isEmpty()) {
            lateFaults.forEach((finder, fault) -> blame(finder, "left the job with " + fault, 1));
            if (!failed() && totals.size() == names.size()) {
                CollectiveTotals.disagreement(totals)
                        .ifPresent(text -> faults.put(rank, new Fault("", text, 1, Threw.NO_PEER)));
            }
        }
    }

    /**
     * Takes an exit that came after the ranks were told to end. Only the culprit's counts, and only if it is not the
     * signal's doing: the rank was in its shutdown hooks by then.
     */
    void exitedLate(int rank, int exitCode) {
        boolean ownCode = exitCode != 0 && exitCode != SIGNALLED + SIGTERM && exitCode != SIGNALLED + SIGKILL;
        if (ownCode && failed() && rank == culprit()) {
            exited(rank, exitCode);
        }
    }

    /**
     * Whether an exit is a death, and not the program's own doing. A JVM that has begun to shut down has chosen its code, unless it is killed
     * meanwhile. Any other has died if a signal has ended it, or if it was in the job. An interrupt is the user's wish to end the job, since
     * a terminal sends it to every process.
     */
    boolean isDeath(int rank, int exitCode) {
        if (faults.containsKey(rank) || exitCode == SIGNALLED + SIGINT) {
            return false;
        }
        return exiting.contains(rank) ? exitCode == SIGNALLED + SIGKILL : isSignal(exitCode) || inJob.contains(rank);
    }

    /** Takes a death that the job survives. */
    void survive(int rank, boolean toBeReplaced) {
        lost.add(rank);
        List.of(inJob, waitingToJoin, exiting, totals.keySet(), lateFaults.keySet())
                .forEach(ranks -> ranks.remove(rank));
        if (!toBeReplaced) {
            exitCodes.put(rank, 0);
            blameRanksThatNeverJoined();
        }
    }

    void replaced(int rank) {
        lost.remove(rank);
    }

    /** Adds to the outcome why the job could not survive a death, unless that is empty. */
    void remark(String why) {
        remark = remark.isEmpty() && !why.isEmpty() ? "\n" + why : remark;
    }

    boolean isLost(int rank) {
        return lost.contains(rank);
    }

    boolean isRunning(int rank) {
        return !lost.contains(rank) && !exitCodes.containsKey(rank);
    }

    /** Puts the ranks into a text such as {@code lost host b: no answer}. */
    String describeLoss(List<Integer> ranks, String what) {
        return what.replaceFirst(": ", Matcher.quoteReplacement(" (" + names.names(ranks) + "): "));
    }

    /** Takes the loss of a host, with the ranks that were running there. It overrules what they have said of others. */
    void failForLoss(List<Integer> ranks, String what) {
        Fault loss = new Fault("", describeLoss(ranks, what), 1, Threw.NO_PEER);
        for (int rank : ranks) {
            faults.merge(rank, loss, (earlier, same) -> earlier.isComplaint() ? loss : earlier);
            exitCodes.put(rank, 1);
        }
    }

    boolean failed() {
        return !faults.isEmpty();
    }

    boolean allExited() {
        return exitCodes.size() == names.size();
    }

    /** Whether the blame ends at a rank of this world, and not in complaints about others. */
    boolean hasCulprit() {
        if (!failed()) {
            return false;
        }
        Fault fault = faults.get(culprit());
        return fault == null || !fault.isComplaint();
    }

    /** Whether nothing that is yet to come could change the outcome. */
    boolean settled() {
        return allExited() || (hasCulprit() && exitCodes.containsKey(culprit()));
    }

    Outcome outcome() {
        if (!failed()) {
            return Outcome.SUCCESS;
        }
        int culprit = culprit();
        Fault fault = faults.get(culprit);
        if (fault != null) {
            return new Outcome(fault.exitCode(), fault.subject() + fault.text() + remark + describeOtherFaults(fault));
        }
        Fault complaint = faults.values().stream()
                .filter(other -> other.missingPeer() == culprit)
                .findFirst()
                .orElseThrow();
        String what =
                lost.contains(culprit) ? "was lost" : inJob.contains(culprit) ? "could not be reached" : "left the job";
        String last = totals.getOrDefault(culprit, CollectiveTotals.NONE).lastCall();
        boolean showsCall = complaint.firstLine().contains("; this rank called ");
        String lastCall = showsCall && !last.isEmpty() ? "; its last collective was " + last : "";
        return new Outcome(
                1,
                subject(culprit) + what + " while " + complaint.subject() + "needed it" + lastCall + "\n"
                        + complaint.subject() + complaint.text());
    }

    private int culprit() {
        int first = faults.keySet().iterator().next();
        Set<Integer> seen = new HashSet<>();
        int rank = first;
        while (rank >= 0 && seen.add(rank)) {
            Fault fault = faults.get(rank);
            if (fault == null || !fault.isComplaint()) {
                return rank;
            }
            rank = fault.missingPeer();
        }
        // The complaints name nobody, or each other.
        return faults.keySet().stream()
                .filter(each -> !Objects.requireNonNull(faults.get(each)).isComplaint())
                .findFirst()
                .orElse(rank >= 0 ? rank : first);
    }

    /**
     * A line for each of a few ranks that failed on their own too, and differently. If the headline is a complaint, the
     * rank that it names gets one: of the two ends of a broken link, only one may know why it broke.
     */
    private String describeOtherFaults(Fault headline) {
        Fault otherEnd = faults.get(headline.missingPeer());
        if (otherEnd != null) {
            return otherEnd.asSecondaryLine();
        }
        Set<String> seen = new HashSet<>(Set.of(headline.firstLine()));
        List<String> lines = new ArrayList<>();
        for (Fault fault : faults.values()) {
            if (!fault.isComplaint() && lines.size() < MAX_OTHERS_SHOWN && seen.add(fault.firstLine())) {
                lines.add(fault.asSecondaryLine());
            }
        }
        return String.join("", lines);
    }

    private void blameRanksThatNeverJoined() {
        if (!waitingToJoin.isEmpty()) {
            exitCodes.keySet().forEach(rank -> blame(rank, "exited without joining, while others wait to meet it", 1));
        }
    }

    private void blame(int rank, String text, int exitCode) {
        faults.putIfAbsent(rank, new Fault(subject(rank), text, exitCode, Threw.NO_PEER));
    }

    private String subject(int rank) {
        return names.name(rank) + " ";
    }

    /** Java reports a death by signal as a shell does, as 128 plus the signal's number. */
    static boolean isSignal(int exitCode) {
        return exitCode > SIGNALLED && exitCode <= SIGNALLED + MAX_SIGNAL;
    }

    static String describeExit(int exitCode) {
        int signal = exitCode - SIGNALLED;
        if (!isSignal(exitCode)) {
            return "exited with code " + exitCode;
        }
        return "was killed by signal " + signal + " (exit code " + exitCode + ")"
                + (signal == SIGKILL ? "; if nobody killed it, the host may have run out of memory" : "");
    }
}
