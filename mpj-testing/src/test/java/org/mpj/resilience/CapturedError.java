package org.mpj.resilience;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Takes what is printed on standard error during a test. The test must hold {@code Resources.SYSTEM_ERR}. */
final class CapturedError implements BeforeEachCallback, AfterEachCallback {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private PrintStream original;

    @Override
    public void beforeEach(ExtensionContext context) {
        original = System.err;
        System.setErr(new PrintStream(printed, true, UTF_8));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        System.setErr(original);
    }

    /** Other tests may print meanwhile, so a test picks its own lines. */
    List<String> linesWith(String text) {
        return printed.toString(UTF_8)
                .lines()
                .filter(line -> line.contains(text))
                .toList();
    }
}
