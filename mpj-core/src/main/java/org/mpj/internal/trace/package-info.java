/** Records a rank's calls, regions and messages, and hands them on in small chunks. The launcher makes the timeline. */
package org.mpj.internal.trace;
