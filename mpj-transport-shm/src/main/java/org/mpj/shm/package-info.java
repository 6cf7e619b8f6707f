/**
 * Frames over shared memory.
 *
 * <p>Each process owns one {@code Ring}, in a {@code Segment} that its peers map. They all write to it, each through an
 * {@code Outbox}, and the owner reads it through its {@code Inbox}. So memory grows with the number of processes and not
 * with that of their pairs, and a poll looks at one word however many peers there are. A {@code Bell} wakes an owner that
 * sleeps.
 */
package org.mpj.shm;
