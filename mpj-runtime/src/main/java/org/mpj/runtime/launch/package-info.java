/**
 * Runs a job and judges how it ended.
 *
 * <pre>
 *                 Order                    control connection
 * Coordinator  ----------&gt;  Agent  &lt;--------------------------&gt;  rank
 *  (Verdict)   &lt;----------  (one per host)                        |
 *                 Event       |  &lt;--------------------------------+
 *   Console    &lt;--------------+      standard output and error
 *                 lines
 * </pre>
 *
 * Orders, events and lines are plain values, so an agent need not share the coordinator's JVM. Lines bypass the
 * coordinator: a slow reader holds up the ranks that print, but never the end of a job.
 */
package org.mpj.runtime.launch;
