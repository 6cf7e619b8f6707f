/**
 * What a launcher does for a job that survives failures. The loss of the launcher ends a job in any case, so the launcher can be the one
 * judge of who is dead, and of what the ranks have agreed on. {@code mpjrun} and in-process jobs run the same {@link
 * org.mpj.internal.supervision.Supervisor}.
 */
package org.mpj.internal.supervision;
