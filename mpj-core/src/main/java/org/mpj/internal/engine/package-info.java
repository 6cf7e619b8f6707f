/**
 * Matching, protocols and progress: everything between a checked call and a transport's frames.
 *
 * <p>A message's way: a small blocking send goes from its {@code Context} straight to the peer's {@code Outbound}, and any other
 * queues there as a {@code Send}. {@code Outbound} cuts it into {@code Frames}; on the other side {@code Inbound} decodes them and
 * asks the {@code Context}'s {@code Matcher} for a {@code Receive}, or leaves an {@code Arrival} there for a later one. The
 * {@code WorkLoop} drives all this, and {@code Progress} decides which thread runs it. Unless a method
 * says otherwise, its caller holds the progress lock.
 */
package org.mpj.internal.engine;
