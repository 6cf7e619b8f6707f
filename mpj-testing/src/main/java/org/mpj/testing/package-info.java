/** Tests whose ranks are threads of one JVM: {@link org.mpj.testing.MpjTest} for JUnit 5, {@link org.mpj.testing.TestJob} for any framework. */
package org.mpj.testing;
