package org.mpj.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;

class SecretTest {
    @Property(tries = 50, seed = "1")
    void signsAsTheJdksHmacDoes(@ForAll @Size(32) byte[] key, @ForAll byte[] message) throws Exception {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));

        assertThat(Secret.parse(HexFormat.of().formatHex(key)).sign(ByteBuffer.wrap(message)))
                .isEqualTo(mac.doFinal(message));
    }
}
