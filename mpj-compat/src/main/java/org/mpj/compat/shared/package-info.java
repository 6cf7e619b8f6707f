/** What both older APIs need. It is compiled into the jar of each. */
@NullMarked
package org.mpj.compat.shared;

import org.jspecify.annotations.NullMarked;
