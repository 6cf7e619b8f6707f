package org.mpj.runtime.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.mpj.runtime.hosts.Placement.Mapping.SLOT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostfileTest {
    private static final String MIXED = "# the café's nodes\r\n\r\na:2\r\n\tb\tslots=2   # fast\r\nc\r\nA\r\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "windows-1252, false"})
    void aFileReadsAlikeHoweverItWasSaved(String encoding, boolean mark) throws IOException {
        byte[] bytes = ((mark ? "\uFEFF" : "") + MIXED).getBytes(encoding);
        assertThat(place(Hostfile.read(Files.write(folder.resolve("hosts"), bytes)), 6, SLOT))
                .isEqualTo("a a a b b c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n1.example.org                         | n1.example.org  | 1
            me@n1:3                                | me@n1           | 3
            n1 slots = 4 max-slots=8 user=me       | me@n1           | 4
            n1 max_slots=5                         | n1              | 5
            n1:2 binding=user:0,1 ifhn=n1-ib       | n1              | 2
            10.0.0.1:2                             | 10.0.0.1        | 2
            fd00::2                                | fd00::2         | 1
            [fd00::2]:3                            | fd00::2         | 3
            """)
    void theFormsOfOtherLaunchers(String line, String login, int count) {
        assertThat(Hostfile.parse(List.of(line))).singleElement().satisfies(slots -> {
            assertThat(slots.host().login()).isEqualTo(login);
            assertThat(slots.count()).isEqualTo(count);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            b slots=two             | slots must be a whole number
            b:-1                    | slots must be a whole number
            b:99999999999           | slots must be a whole number
            b slot=2                | cannot read "slot=2"
            b c                     | one host to a line
            b:2 slots=3             | slots is given twice
            b slots=3 max_slots=2   | max_slots is 2
            -oProxyCommand=x        | is not a host name
            -l@b                    | is not a user name
            b;c                     | is not a host name
            """)
    void aBadLineIsNamed(String line, String cause) throws IOException {
        Path file = Files.writeString(folder.resolve("hosts"), "a\n\n" + line + "\n");
        assertThatThrownBy(() -> Hostfile.read(file))
                .hasMessageStartingWith(file + ", line 3: ")
                .hasMessageContaining(cause);
    }

    @Test
    void ranksBeyondTheSlotsAreSpreadUpToEachHostsLimit() {
        List<Slots> hosts = Hostfile.parse(List.of("a:2", "b slots=1 max_slots=2", "c:0"));
        assertThat(place(hosts, 2, SLOT)).isEqualTo("a a");
        assertThat(place(hosts, 6, SLOT)).isEqualTo("a a a a b b");
        assertThat(place(hosts, 9, SLOT)).isEqualTo("a a a a a a a b b");
        assertThat(place(hosts, 5, Placement.Mapping.HOST)).isEqualTo("a b a a b");
        assertThatThrownBy(() -> new Placement(hosts, OptionalInt.of(2), SLOT).place(5))
                .hasMessageContaining("at most 4");
    }

    @Property(seed = "1", tries = 300)
    void garbageIsHostsOrAClearError(
            @ForAll @net.jqwik.api.constraints.Chars({'a', '1', ':', '@', '[', ']', '=', ' ', '-', ','}) String text) {
        for (Runnable reader : List.<Runnable>of(
                () -> Hostfile.parse(List.of(text)), () -> SlurmLists.counts(text), () -> SlurmLists.hosts(text))) {
            Throwable thrown = catchThrowable(reader::run);
            assertThat(thrown == null || thrown.getClass() == IllegalArgumentException.class)
                    .as("%s", thrown)
                    .isTrue();
        }
    }

    private static String place(List<Slots> hosts, int ranks, Placement.Mapping mapping) {
        return new Placement(hosts, OptionalInt.empty(), mapping)
                .place(ranks).stream().map(Host::name).collect(Collectors.joining(" "));
    }
}
