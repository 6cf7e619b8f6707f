package org.mpj.internal.supervision;

/**
 * What follows from a death.
 *
 * @param remark what to tell the user, after the death itself; it may be empty
 */
public record Verdict(Action action, String remark) {
    public enum Action {
        END_JOB,
        GO_ON,
        REPLACE
    }
}
