/** The {@code mpjrun} command: from its arguments to a program that ranks can run. */
package org.mpj.runtime;
