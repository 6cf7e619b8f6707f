package org.mpj.runtime.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EncodingTest {
    private static final Encoding ASCII = new Encoding(US_ASCII, "the locale POSIX");
    private static final Encoding LATIN = new Encoding(ISO_8859_1, "the locale LANG=fr_FR");
    private static final Encoding UNICODE = new Encoding(UTF_8, "the locale LANG=C.UTF-8");

    @Test
    void aHostThatWouldNameAnotherFileIsRefused() {
        assertThat(LATIN.problem(Stream.of("plain", "é"), UNICODE, "host b").orElseThrow())
                .contains("host b", "LANG=fr_FR (ISO-8859-1)", "\"é\" other bytes", "LANG=C.UTF-8");
        assertThat(LATIN.problem(Stream.of("plain"), UNICODE, "host b")).isEmpty();
    }

    @Test
    void aRankMaySpawnWithTextThatOnlyItsOwnHostCanExpress() {
        assertThat(UNICODE.problem(Stream.of("é"), ASCII, "host b")).isEmpty();
    }
}
