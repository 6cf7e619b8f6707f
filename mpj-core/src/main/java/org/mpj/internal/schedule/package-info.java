/**
 * The language that collective algorithms are written in. An algorithm writes one rank's {@code Steps}, which name ranges of bytes
 * and not memory. The ranges are formulas over a {@code Call}'s counts. So the resulting {@code Schedule} can be kept, run again
 * with other buffers and other counts, and checked without a transport.
 */
package org.mpj.internal.schedule;
