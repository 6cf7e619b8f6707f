/**
 * Frames over shared memory.
 *
 * <p>Each process owns a {@code Segment}, with one {@code Ring} for each peer that sends to it. A ring has one writer and
 * one reader, so a message needs no atomic instruction, and a peer that dies or is paused holds up no other. A
 * {@code Doorbell} wakes an owner that sleeps.
 */
package org.mpj.shm;
