package org.mpj.internal.objects;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.mpj.internal.datatype.ArrayData;
import org.mpj.internal.datatype.BlockList;
import org.mpj.internal.datatype.Data;
import org.mpj.internal.datatype.Primitive;
import org.mpj.internal.datatype.UserData;
import org.mpj.internal.datatype.WireBuffer;

/** Encoded objects as one message of any length. Each is an {@code int} with its length, and then its bytes. */
final class Batch {
    private static final int FIRST_PAGE_BYTES = 256;
    private static final int MAX_PAGE_BYTES = 256 << 10;

    /** An object of this length or more is not copied into a page. */
    private static final int LARGE_BYTES = MAX_PAGE_BYTES / 8;

    private final List<UserData> parts = new ArrayList<>();
    private byte[] pageArray = new byte[FIRST_PAGE_BYTES];
    private ByteBuffer page = wrap(pageArray);

    /** Where the bytes of the page begin that are not yet among the parts. */
    private int partStart;

    /** It may keep the array. */
    void add(byte[] object) {
        boolean large = object.length >= LARGE_BYTES;
        int needed = Integer.BYTES + (large ? 0 : object.length);
        if (page.remaining() < needed) {
            endPart();
            pageArray = new byte[Math.min(2 * (pageArray.length + needed), MAX_PAGE_BYTES)];
            page = wrap(pageArray);
            partStart = 0;
        }
        page.putInt(object.length);
        if (large) {
            endPart();
            parts.add(Data.of(object));
        } else {
            page.put(object);
        }
    }

    private static ByteBuffer wrap(byte[] array) {
        return ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
    }

    private void endPart() {
        parts.add(new ArrayData(pageArray, Primitive.BYTE, partStart, page.position() - partStart));
        partStart = page.position();
    }

    Data finish() {
        endPart();
        return BlockList.of(parts, null);
    }

    /** Gives each object of a message in an array of its own. */
    static void forEach(Data message, Consumer<byte[]> objects) {
        WireBuffer header = WireBuffer.allocate(Integer.BYTES);
        long at = 0;
        while (at < message.bytes()) {
            message.pack(at, header, 0, Integer.BYTES);
            at += Integer.BYTES;
            int length = header.bytes.getInt(0);
            byte[] object = new byte[length];
            message.pack(at, new WireBuffer(wrap(object)), 0, length);
            at += length;
            objects.accept(object);
        }
    }
}
