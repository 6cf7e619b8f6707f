package org.mpj.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mpj.fixtures.Station;
import org.mpj.net.Network;
import org.mpj.spi.Link;
import org.mpj.spi.Secret;
import org.mpj.spi.Settings;

/** What somebody between two hosts can see and do. */
class EncryptionTest {
    private static final String TEXT = "the quick brown fox";
    private static final byte[] FRAME = TEXT.getBytes(StandardCharsets.US_ASCII);

    /** A TLS record with that frame: a header, the frame and its length, a content type, the JDK's padding and a tag. */
    private static final int RECORD_BYTES = 5 + FRAME.length + 4 + 1 + 16 + 16;

    private Station dialer;
    private Station listener;
    private Wiretap tap;

    private void open(boolean dialerIsPlain, boolean listenerIsPlain) throws IOException {
        dialer = station(dialerIsPlain);
        listener = station(listenerIsPlain);
        tap = new Wiretap(listener);
    }

    private static Station station(boolean plaintext) throws IOException {
        return new Station(
                new TcpTransportProvider(),
                Secret.random(),
                Settings.fromSystemProperties()
                        .with(Network.PLAINTEXT, plaintext)
                        .with(Network.CONNECT_TIMEOUT, 5));
    }

    @AfterEach
    void close() throws IOException {
        dialer.close();
        listener.close();
        tap.close();
    }

    private void until(BooleanSupplier condition) {
        Station.pollUntil(condition, dialer, listener);
    }

    private void send() {
        until(() -> !dialer.endings.isEmpty() || (!dialer.links.isEmpty() && dialer.offer(FRAME) != null));
        dialer.links.forEach(Link::flush);
    }

    private void deliverOneFrame(boolean asIfRemote) throws IOException {
        dialer.transport.connect(tap.contact(asIfRemote));
        send();
        until(() -> !listener.frames.isEmpty());
        assertThat(listener.frames).containsExactly(FRAME);
    }

    @ParameterizedTest
    @CsvSource({"true, false, false", "true, true, true", "false, false, true"})
    void aFrameCanBeReadOnlyWithinAHostOrWithPlaintext(boolean remote, boolean plaintext, boolean readable)
            throws IOException {
        open(plaintext, plaintext);
        deliverOneFrame(remote);

        assertThat(tap.seen.toString(StandardCharsets.ISO_8859_1).contains(TEXT))
                .isEqualTo(readable);
    }

    /** Byte 0 is the record's type, and 3 and 4 are its length, which the change makes longer and shorter. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 4, 5, 9, 20, 28, 40, 60})
    void aChangedByteEndsTheLinkAndIsNeverDelivered(int index) throws IOException {
        open(false, false);
        deliverOneFrame(true);
        int start = tap.seen.size();
        tap.change(start + index);
        send();
        until(() -> !listener.endings.isEmpty() && !dialer.endings.isEmpty());

        assertThat(tap.seen.size()).isGreaterThanOrEqualTo(start + RECORD_BYTES);
        assertThat(listener.frames).hasSize(1);
        assertThat(listener.endings)
                .singleElement()
                .asString()
                .contains("a byte is changed on the way")
                .hasSizeLessThan(250);
        assertThat(listener.severed).containsExactly(dialer.id());
    }

    /** The first offsets are in the response: its nonce, its plaintext flag and its fingerprint. The others are in TLS's handshake. */
    @ParameterizedTest
    @ValueSource(ints = {10, 48, 60, 123, 140, 600})
    void aChangedHandshakeCarriesNoFrame(int offset) throws IOException {
        open(false, false);
        tap.change(offset);
        dialer.transport.connect(tap.contact(true));
        send();
        until(() -> !dialer.endings.isEmpty() || !listener.frames.isEmpty());

        // A dialer that is slow to hear of a refusal calls again, and that call is not changed.
        assertThat(listener.frames.isEmpty() || tap.sockets.size() > 4).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void endsThatDisagreeOnPlaintextDoNotConnect(boolean dialerIsPlain) throws IOException {
        open(dialerIsPlain, !dialerIsPlain);
        dialer.transport.connect(tap.contact(true));
        until(() -> !dialer.endings.isEmpty());

        assertThat(dialer.endings).singleElement().asString().contains("--plaintext", "all sides or to none");
        assertThat(dialer.links).isEmpty();
        assertThat(listener.links).isEmpty();
    }
}
