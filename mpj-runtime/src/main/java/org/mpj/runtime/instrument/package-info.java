/** The Java agent of a profiled rank. It makes each of the program's calls to MPJ tell the profile its site. */
package org.mpj.runtime.instrument;
