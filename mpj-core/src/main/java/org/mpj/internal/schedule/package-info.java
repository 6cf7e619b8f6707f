/**
 * The language that collective algorithms are written in. An algorithm turns a {@link org.mpj.internal.schedule.Call}
 * into one rank's {@link org.mpj.internal.schedule.Steps}. They name ranges of bytes, not memory, so the resulting
 * {@link org.mpj.internal.schedule.Schedule} can be kept, run again on other buffers, and checked without a transport.
 */
package org.mpj.internal.schedule;
