/** The memory of {@link java.lang.foreign} in messages, collectives and files. It needs JDK 22 or later. */
package org.mpj.foreign;
