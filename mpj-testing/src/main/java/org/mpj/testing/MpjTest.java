package org.mpj.testing;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mpj.Comm;
import org.mpj.Communicator;
import org.mpj.Job;
import org.mpj.resilience.Checkpoint;
import org.mpj.resilience.Resilient;

/**
 * Runs a test method on several ranks, each a thread, in place of {@code @Test}. A parameter of the type {@link
 * Communicator}, {@link Comm} or {@link Job} gets the rank's own world or job. With a {@link Checkpoint} parameter, the method runs as the body of {@link Resilient#run}, in a temporary directory.
 * There is one test for each combination of
 * ranks, transport and seed.
 *
 * <p>The ranks share the test instance, static fields and all other arguments. Lifecycle methods run once for each test,
 * on JUnit's thread. {@link TestJob#run} says how a test fails.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@TestTemplate
@ExtendWith(MpjExtension.class)
public @interface MpjTest {
    /** The numbers of ranks. */
    int[] ranks() default 2;

    /** See {@link TestJob#transport(String)}. */
    String[] transport() default TestJob.MEMORY;

    /** See {@link TestJob#timeout}. */
    long timeoutSeconds() default TestJob.DEFAULT_TIMEOUT_SECONDS;

    /** See {@link TestJob#strict()}. */
    boolean strict() default false;

    /** See {@link TestJob#hosts(int)}. */
    int hosts() default 1;

    /** Runs the test once for each of these seeds. See {@link TestJob#seed}. */
    long[] seeds() default {};

    /** Runs the test with this many fresh seeds as well. A failure names its seed, for {@link #seeds()}. */
    int shakes() default 0;

    /** See {@link TestJob#kill}. */
    int[] kill() default {};

    /** See {@link TestJob#killWithin}. With 0, an undisturbed first run of the method counts the steps. */
    int killWithin() default TestJob.WHOLE_RUN;

    /** See {@link TestJob#detectDeadlocks}. */
    boolean detectDeadlocks() default true;
}
