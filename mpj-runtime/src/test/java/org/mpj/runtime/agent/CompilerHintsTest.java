package org.mpj.runtime.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class CompilerHintsTest {
    /** The JVM ignores a hint about a method that has been renamed. */
    @Test
    void eachNamesAMethod() throws ClassNotFoundException {
        for (String seam : CompilerHints.SEAMS) {
            String[] parts = seam.split("::", -1);
            assertThat(Class.forName(parts[0]).getDeclaredMethods())
                    .extracting(Method::getName)
                    .contains(parts[1]);
        }
    }
}
