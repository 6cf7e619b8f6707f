/**
 * The collective algorithms, one to a file. {@code Table} chooses one, and {@code Dispatch} calls it.
 *
 * <p>An algorithm writes one rank's steps, and ends its last round, so that algorithms can follow each other. In the
 * costs, P is the number of ranks, lg P is log2 P rounded up, n is the size of the whole data and b that of one rank's
 * block. Rounds are counted along the longest chain of messages; bytes are what all ranks send together.
 */
package org.mpj.collectives;
