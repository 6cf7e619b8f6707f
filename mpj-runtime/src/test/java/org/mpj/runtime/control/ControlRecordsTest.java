package org.mpj.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.mpj.internal.job.Records;
import org.mpj.runtime.agent.AgentCommand;
import org.mpj.runtime.agent.AgentEvent;
import org.mpj.runtime.agent.Output;
import org.mpj.runtime.agent.Program;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

class ControlRecordsTest {
    private static final Secret KEY = Secret.random();
    private static final Contact CONTACT = new Contact(
            UUID.randomUUID(),
            "höst",
            KEY,
            Settings.fromSystemProperties().with("mpj.a", "b"),
            Map.of("tcp", new byte[] {1, 2}));
    private static final Program PROGRAM = new Program(
            "Main",
            List.of("", "世界"),
            List.of(Path.of("/a b")),
            List.of(),
            new byte[] {7},
            List.of("-ea"),
            Map.of("A", "$b"),
            Path.of("/"),
            "tcp");
    private static final AgentCommand START = new AgentCommand.Start(
            PROGRAM,
            List.of(new AgentCommand.Assignment(4, 0)),
            "b",
            2,
            new WorldInfo(1, 3, true, false, "port", true));
    private static final AgentCommand TELL =
            new AgentCommand.Forward(List.of(1, -1), new ControlMessage.AllJoined(List.of(CONTACT, CONTACT)));

    private final Records records = new Records(Secret.random());

    @Test
    void valuesSurviveTheWire() throws IOException {
        for (AgentCommand order : List.of(START, TELL, new AgentCommand.OutputAck())) {
            assertThat(decode(AgentCommand.class, encode(AgentCommand.class, order)))
                    .hasSameClassAs(order)
                    .usingRecursiveComparison()
                    .ignoringFieldsMatchingRegexes(".*settings.read")
                    .withEqualsForType(Path::equals, Path.class)
                    .isEqualTo(order);
        }
        AgentEvent printed = new AgentEvent.OutputChunk(3, Output.Stream.ERR, new byte[] {'\n', 0});
        assertThat(decode(AgentEvent.class, encode(AgentEvent.class, printed)))
                .usingRecursiveComparison()
                .isEqualTo(printed);
    }

    @Test
    void aContactsSecretIsHiddenFromWhoeverLacksTheSeal() throws IOException {
        byte[] wire = encode(Contact.class, CONTACT);
        assertThat(HexFormat.of().formatHex(wire)).doesNotContain(KEY.reveal());
        Contact overheard = new Records(Secret.random()).read(Contact.class, new ByteArrayInputStream(wire));
        assertThat(overheard.secret().reveal()).isNotEqualTo(KEY.reveal());
    }

    @Test
    void everyTruncationIsAnIoException() throws IOException {
        for (AgentCommand order : List.of(START, TELL)) {
            byte[] wire = encode(AgentCommand.class, order);
            for (int length = 0; length < wire.length; length++) {
                byte[] cut = Arrays.copyOf(wire, length);
                assertThatThrownBy(() -> decode(AgentCommand.class, cut)).isInstanceOf(IOException.class);
            }
        }
    }

    @Property(seed = "1", tries = 2000)
    void damageIsAValueOrAnIoExceptionAndTakesLittleMemory(
            @ForAll boolean start,
            @ForAll @IntRange(max = 9999) int place,
            @ForAll @Size(min = 1, max = 6) byte[] garbage)
            throws IOException {
        byte[] wire = encode(AgentCommand.class, start ? START : TELL);
        int at = place % (wire.length - garbage.length);
        System.arraycopy(garbage, 0, wire, at, garbage.length);
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        Throwable thrown = catchThrowable(() -> decode(AgentCommand.class, wire));
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8 << 20);
        assertThat(thrown == null || thrown instanceof IOException)
                .as("%s", thrown)
                .isTrue();
    }

    private <T> byte[] encode(Class<T> type, T value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        records.write(type, value, bytes);
        return bytes.toByteArray();
    }

    private <T> T decode(Class<T> type, byte[] bytes) throws IOException {
        return records.read(type, new ByteArrayInputStream(bytes));
    }
}
