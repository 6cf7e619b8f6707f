/** What the package {@code mpi} is built from. It is kept out of there so that no name clashes with a program's. */
@NullMarked
package org.mpj.compat.mpijava;

import org.jspecify.annotations.NullMarked;
