/**
 * Runs a job and judges how it ended.
 *
 * <pre>
 *                                 AgentCommand                        control connection
 * Coordinator ------ AgentPool -------------&gt;  Agent (one per host)  &lt;-----------------&gt;  rank
 * (FailureAnalyzer)            &lt;-------------    |                                         |
 *                                 AgentEvent     |  &lt;--------------------------------------+
 *   Console  &lt;-----------------------------------+        standard output and error
 * </pre>
 *
 * The launcher's own host has its agent in this JVM. Any other is behind a {@code RemoteAgent}, which carries the same
 * values through {@code ssh} or {@code srun}. Output bypasses the coordinator: a slow reader holds up the ranks that
 * print, but never the end of a job.
 */
package org.mpj.runtime.launch;
