/**
 * Says why a job does not go on. Each rank gives its {@code RankSnapshot}; whoever started the job collects those, asks the
 * {@code DeadlockDetector} whether they amount to a deadlock, and has the {@code Report} written. The small helpers that
 * launchers and ranks share are here too.
 */
package org.mpj.internal.report;
