/** Ranks that another launcher has started, such as {@code srun} or MPICH's {@code mpiexec}. They meet through PMI-1. */
package org.mpj.runtime.pmi;
