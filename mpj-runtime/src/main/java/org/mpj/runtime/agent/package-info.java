/** What runs on each host of a job, in the launcher's JVM or in one of its own: it starts, watches and ends the ranks. */
package org.mpj.runtime.agent;
