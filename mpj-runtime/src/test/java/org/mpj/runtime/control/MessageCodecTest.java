package org.mpj.runtime.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.ByteRange;
import org.junit.jupiter.api.Test;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;

class MessageCodecTest {
    private static final Secret SECRET = Secret.random();

    @Test
    void everyKindSurvivesTheWire() throws IOException {
        Contact contact = new Contact(UUID.randomUUID(), "höst", SECRET, Map.of("tcp", new byte[] {1, 2}));
        List<Message> messages = List.of(
                new Message.Place("höst", true, "tcp", 42),
                new Message.Meet(contact),
                new Message.Met(List.of(contact, contact)),
                new Message.Left(),
                new Message.CannotStart("世界"),
                new Message.Threw("a\n\tb", 3),
                new Message.Abort(-1),
                new Message.Exiting(List.of(1L, 1L << 40)));

        assertThat(messages).hasSameSizeAs(Message.class.getPermittedSubclasses());
        for (Message message : messages) {
            assertThat(decode(encode(message)))
                    .hasSameClassAs(message)
                    .usingRecursiveComparison()
                    .isEqualTo(message);
        }
    }

    @Test
    void aHugeTextIsCutRatherThanRefused() throws IOException {
        Message decoded = decode(encode(new Message.Threw("x".repeat(MessageCodec.MAX_LENGTH + 5), 2)));

        assertThat(decoded).isEqualTo(new Message.Threw("x".repeat(MessageCodec.MAX_LENGTH), 2));
    }

    @Property
    void garbageIsAMessageOrAnIoException(@ForAll @ByteRange(max = 9) byte kind, @ForAll byte[] rest) {
        byte[] bytes = new byte[1 + rest.length];
        bytes[0] = kind;
        System.arraycopy(rest, 0, bytes, 1, rest.length);

        Throwable thrown = catchThrowable(() -> decode(bytes));

        assertThat(thrown == null || thrown instanceof IOException)
                .as("%s", thrown)
                .isTrue();
    }

    private static byte[] encode(Message message) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        MessageCodec.write(message, new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    private static Message decode(byte[] bytes) throws IOException {
        return MessageCodec.read(new DataInputStream(new ByteArrayInputStream(bytes)), SECRET);
    }
}
