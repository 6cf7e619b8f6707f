package org.mpj.internal.report;

/**
 * A line of a report. It keeps the peer apart from the text, so that lines which differ in no more can be folded.
 *
 * @param peer negative if the line names none
 * @param step from the rank to the peer, the short way round their communicator
 */
public record ReportLine(String before, int peer, int step, String after) {
    public static ReportLine of(String text) {
        return new ReportLine(text, -1, 0, "");
    }

    public static ReportLine about(String before, int peer, int rank, int size, String after) {
        int step = Math.floorMod(peer - rank, size);
        return new ReportLine(before, peer, step > size / 2 ? step - size : step, after);
    }

    public String absolute() {
        return before + (peer < 0 ? "" : peer) + after;
    }

    String relative() {
        return before + (step == 0 ? "rank" : step > 0 ? "rank+" + step : "rank" + step) + after;
    }

    String vague() {
        return before + (peer < 0 ? "" : "?") + after;
    }
}
