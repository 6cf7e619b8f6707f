/** The parts of {@code Life}. */
package org.mpj.examples.life;
