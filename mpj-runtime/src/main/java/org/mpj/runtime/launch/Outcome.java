package org.mpj.runtime.launch;

/** How a job ended: the launcher's exit code, and what to tell the user, which is empty after a success. */
record Outcome(int exitCode, String message) {
    static final Outcome SUCCESS = new Outcome(0, "");
}
