/**
 * Matching, protocols and progress: everything between a checked call and a transport's frames.
 *
 * <p>A message's way: {@code Engine} starts a {@code Send}; the peer's {@code Outbound} cuts it into {@code Frames}; on
 * the other side {@code Inbound} decodes them and asks the {@code Context}'s {@code Matcher} for a {@code Receive}, or
 * leaves an {@code Arrival} there for a later one. {@code Progress} decides which thread does all this. Unless a method
 * says otherwise, its caller holds the progress lock.
 */
package org.mpj.internal.engine;
