package org.mpj;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** The built-in codecs. */
final class Codecs {
    private Codecs() {}

    private static byte[] remaining(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        return bytes;
    }

    static final class Utf8 implements Codec<String> {
        @Override
        public byte[] encode(String value) throws IOException {
            return remaining(StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(value)));
        }

        @Override
        public String decode(ByteBuffer bytes) throws IOException {
            return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
        }
    }

    static final class Bytes implements Codec<byte[]> {
        @Override
        public byte[] encode(byte[] value) {
            return value.clone();
        }

        @Override
        public byte[] decode(ByteBuffer bytes) {
            return remaining(bytes);
        }
    }

    record Serialized<T>(Class<?> type, @Nullable ObjectInputFilter filter) implements Codec<T> {
        @Override
        public byte[] encode(T value) throws IOException {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(value);
            }
            return bytes.toByteArray();
        }

        @Override
        @SuppressWarnings("unchecked")
        public T decode(ByteBuffer bytes) throws IOException {
            try (ObjectInputStream in = new ContextInput(remaining(bytes))) {
                if (filter != null) {
                    in.setObjectInputFilter(filter);
                }
                Object value = in.readObject();
                if (value != null
                        && !MethodType.methodType(type).wrap().returnType().isInstance(value)) {
                    throw new InvalidObjectException(
                            "it is a " + value.getClass().getName() + ", not a " + type.getName());
                }
                return (T) value;
            } catch (ClassNotFoundException e) {
                throw new IOException("this rank lacks the class " + e.getMessage(), e);
            }
        }
    }

    /** Finds classes through the thread's context class loader, since the library's own may not see the program's. */
    private static final class ContextInput extends ObjectInputStream {
        ContextInput(byte[] bytes) throws IOException {
            super(new ByteArrayInputStream(bytes));
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass described) throws IOException, ClassNotFoundException {
            try {
                return Class.forName(
                        described.getName(), false, Thread.currentThread().getContextClassLoader());
            } catch (ClassNotFoundException e) {
                return super.resolveClass(described); // which knows the primitive types too
            }
        }
    }
}
