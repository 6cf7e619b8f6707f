package org.mpj.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import org.mpj.internal.datatype.Primitive;

/** Strings, in Latin-1 if they fit and otherwise in UTF-16. UTF-8 could not hold an unpaired surrogate. */
final class StringSerializer extends Serializer {
    StringSerializer() {
        super(String.class);
    }

    @Override
    void writeValue(Output out, Object value) throws IOException {
        String text = (String) value;
        boolean wide = !isLatin1(text);
        out.writeFlag(wide);
        if (wide) {
            out.writeArray(Primitive.CHAR, text.toCharArray(), text.length());
        } else {
            out.writeBytes(text.getBytes(ISO_8859_1));
        }
    }

    @Override
    Object readValue(Input in) throws IOException {
        if (in.readFlag()) {
            return new String((char[]) in.readArray(Primitive.CHAR));
        }
        int length = in.readVarint();
        return new String(in.bytes, in.advance(length), length, ISO_8859_1);
    }

    private static boolean isLatin1(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return false;
            }
        }
        return true;
    }
}
