package org.mpj.runtime.launch;

/** How a job ended: the launcher's exit code, and what to tell the user, which is empty after a success. */
public record Outcome(int exitCode, String message) {
    static final Outcome SUCCESS = new Outcome(0, "");

    /** Whether something has ended the job. That may be an abort with the code 0. */
    public boolean failed() {
        return !message.isEmpty();
    }
}
