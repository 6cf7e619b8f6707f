/** What runs inside each rank's JVM, around the user's program. It is on every job's path, so it loads little. */
package org.mpj.runtime.rank;
