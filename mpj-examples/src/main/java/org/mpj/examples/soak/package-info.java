/** The parts of {@link org.mpj.examples.Soak}. */
package org.mpj.examples.soak;
