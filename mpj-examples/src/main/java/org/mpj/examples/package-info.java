/** Example programs, the benchmark and the soak. Run them with {@code bin/mpjrun -np 4 <class>}. */
package org.mpj.examples;
