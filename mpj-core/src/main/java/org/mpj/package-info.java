/**
 * MPI-style message passing. Start at {@link org.mpj.Mpj#run}, describe memory with {@link org.mpj.Buf}, and
 * communicate through a {@link org.mpj.Communicator}.
 *
 * <p>A method that has an equivalent in MPI names it. MPJ has only a part of MPI; the manual's page
 * {@code mpi-names.md} lists what is absent. Any thread may call any method, within the rule on collectives that
 * {@link org.mpj.Comm} gives. A bad argument throws the JDK's usual exception before anything is sent. An operation
 * that fails throws an {@link org.mpj.MpjException}.
 */
package org.mpj;
