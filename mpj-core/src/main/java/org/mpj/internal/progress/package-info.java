/**
 * The progress lock, and how threads wait under it. {@code Progress} is the way in. It polls whatever {@code Progress.Source} it
 * is given, and knows nothing of messages.
 *
 * <p>In this package and in those above it, a method's caller holds the progress lock unless the method says otherwise.
 */
package org.mpj.internal.progress;
