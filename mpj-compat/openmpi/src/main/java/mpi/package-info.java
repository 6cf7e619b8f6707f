/** The Java API of Open MPI 5.0, without one-sided windows. */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
