package org.mpj.internal.job;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.mpj.internal.codec.RecordClass;
import org.mpj.spi.Contact;
import org.mpj.spi.Secret;

/**
 * The one encoding of control records. A value is its components in their order; one of a sealed interface starts with its kind, and a
 * text, list or map with its length. Both ends have the same version of the library, so no name is sent.
 *
 * <p>A frame is a length, a value and a line break. The last makes a pipe that waits for whole lines, as that of
 * {@code srun} does, pass the frame on.
 */
public final class Records {
    public static final int MAX_FRAME_BYTES = 64 << 20;

    /** For values with no contact, and for a channel that is trusted as it is. */
    public static final Records UNSEALED = new Records(Secret.parse("0".repeat(64)));

    private static final ClassValue<RecordClass> CLASSES = new ClassValue<>() {
        @Override
        protected RecordClass computeValue(Class<?> type) {
            return new RecordClass(type);
        }
    };

    private final Secret seal;

    /** @param seal what both ends know, and what hides the secrets of the contacts that pass */
    public Records(Secret seal) {
        this.seal = seal;
    }

    /** The frame of a value. */
    public <T> byte[] encode(Class<T> type, T value) {
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        try {
            write(type, value, frame);
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
        return frame.toByteArray();
    }

    /** The values of frames that lie end to end. */
    public <T> List<T> decode(Class<T> type, byte[] frames) {
        List<T> values = new ArrayList<>();
        try {
            for (ByteArrayInputStream in = new ByteArrayInputStream(frames); in.available() > 0; ) {
                values.add(read(type, in));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
        return values;
    }

    /** Writes a frame, and flushes it. */
    public <T> void write(Class<T> type, T value, OutputStream out) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try {
            put(type, value, new DataOutputStream(body));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot write a " + value.getClass(), e);
        }
        int length = checked(body.size(), MAX_FRAME_BYTES);
        out.write(ByteBuffer.allocate(Integer.BYTES + length + 1)
                .putInt(length)
                .put(body.toByteArray())
                .put((byte) '\n')
                .array());
        out.flush();
    }

    /** Reads a frame. It takes memory only for bytes that have come. */
    public <T> T read(Class<T> type, InputStream in) throws IOException {
        int length = checked(new DataInputStream(in).readInt(), MAX_FRAME_BYTES);
        byte[] body = in.readNBytes(length);
        int end = in.read();
        if (end < 0) {
            throw new EOFException("it ended in the middle of a message");
        }
        DataInputStream fields = new DataInputStream(new ByteArrayInputStream(body));
        try {
            T value = type.cast(take(type, fields));
            if (end != '\n' || fields.available() > 0) {
                throw new ProtocolException("it sent a message of the wrong length");
            }
            return value;
        } catch (EOFException | ReflectiveOperationException | IllegalArgumentException e) {
            throw new ProtocolException(
                    "it sent a message that cannot be read: " + Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    private void put(Type type, Object value, DataOutputStream out) throws IOException, ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            putAll(generic.getActualTypeArguments(), value, out);
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Number number) {
            out.writeLong(number.longValue());
        } else if (value instanceof byte[] bytes) {
            out.writeInt(bytes.length);
            out.write(bytes);
        } else if (value instanceof String || value instanceof Path) {
            put(byte[].class, value.toString().getBytes(StandardCharsets.UTF_8), out);
        } else if (value instanceof UUID id) {
            out.writeLong(id.getMostSignificantBits());
            out.writeLong(id.getLeastSignificantBits());
        } else if (value instanceof Enum<?> constant) {
            out.writeByte(constant.ordinal());
        } else if (value instanceof Contact contact) {
            contact.writeTo(out, seal);
        } else {
            if (type != value.getClass()) {
                out.writeByte(
                        List.of(((Class<?>) type).getPermittedSubclasses()).indexOf(value.getClass()));
            }
            RecordClass record = CLASSES.get(value.getClass());
            for (int i = 0; i < record.fields.length; i++) {
                put(record.types[i], record.fields[i].get(value), out);
            }
        }
    }

    private void putAll(Type[] types, Object container, DataOutputStream out)
            throws IOException, ReflectiveOperationException {
        if (container instanceof Map<?, ?> map) {
            out.writeInt(map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                put(types[0], entry.getKey(), out);
                put(types[1], entry.getValue(), out);
            }
        } else {
            out.writeInt(((List<?>) container).size());
            for (Object item : (List<?>) container) {
                put(types[0], item, out);
            }
        }
    }

    private Object take(Type type, DataInputStream in) throws IOException, ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            return takeAll(generic.getActualTypeArguments(), in);
        } else if (type == boolean.class) {
            return in.readBoolean();
        } else if (type == int.class || type == Integer.class) {
            return (int) in.readLong();
        } else if (type == long.class || type == Long.class) {
            return in.readLong();
        } else if (type == byte[].class) {
            return in.readNBytes(checked(in.readInt(), in.available()));
        } else if (type == String.class) {
            return new String((byte[]) take(byte[].class, in), StandardCharsets.UTF_8);
        } else if (type == Path.class) {
            return Path.of((String) take(String.class, in));
        } else if (type == UUID.class) {
            return new UUID(in.readLong(), in.readLong());
        } else if (type == Contact.class) {
            return Contact.readFrom(in, seal);
        }
        Class<?> kind = (Class<?>) type;
        if (kind.isEnum()) {
            return oneOf(kind.getEnumConstants(), in);
        }
        return takeRecord(kind.isSealed() ? oneOf(kind.getPermittedSubclasses(), in) : kind, in);
    }

    private Object takeAll(Type[] types, DataInputStream in) throws IOException, ReflectiveOperationException {
        List<Object> list = new ArrayList<>();
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int left = checked(in.readInt(), in.available()); left > 0; left--) {
            if (types.length == 1) {
                list.add(take(types[0], in));
            } else {
                map.put(take(types[0], in), take(types[1], in));
            }
        }
        return types.length == 1 ? list : map;
    }

    private Object takeRecord(Class<?> kind, DataInputStream in) throws IOException, ReflectiveOperationException {
        RecordClass record = CLASSES.get(kind);
        Object[] values = new Object[record.types.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = take(record.types[i], in);
        }
        return record.constructor.newInstance(values);
    }

    private static <T> T oneOf(T[] choices, DataInputStream in) throws IOException {
        int choice = in.readUnsignedByte();
        if (choice >= choices.length) {
            throw new ProtocolException("it sent a message of the unknown kind " + choice);
        }
        return choices[choice];
    }

    private static int checked(int length, int limit) throws ProtocolException {
        if (length < 0 || length > limit) {
            throw new ProtocolException("a message has the length " + length + ", but the limit is " + limit);
        }
        return length;
    }
}
