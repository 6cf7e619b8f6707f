/** The mpiJava 1.2 API, as MPJ Express 0.44 offers it. Programs may put their own classes in this package. */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
