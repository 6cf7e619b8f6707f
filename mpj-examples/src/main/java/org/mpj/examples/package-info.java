/** Programs that check their own results, and the benchmark. Run them with {@code bin/mpjrun -np 4 <class>}. */
package org.mpj.examples;
