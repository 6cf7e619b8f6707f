/**
 * MPI-style message passing. Start at {@link org.mpj.Mpj#run}, describe memory with {@link org.mpj.Buf}, and communicate
 * through a {@link org.mpj.Communicator}.
 *
 * <p>Operations have the meaning that MPI 4.1 gives them. Any thread may call anything. A bad argument throws the JDK's
 * usual exception before anything is sent; an operation that fails throws an {@link org.mpj.MpjException}.
 */
package org.mpj;
