package org.mpj.internal.objects;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Objects as bytes, by Java serialization. */
public final class Serialization {
    private Serialization() {}

    public static byte[] encode(@Nullable Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    /** Refuses an object of another type. Without a filter, the JVM's own applies. */
    public static Object decode(byte[] bytes, Class<?> type, @Nullable ObjectInputFilter filter) throws IOException {
        try (ObjectInputStream in = new ContextInput(bytes)) {
            if (filter != null) {
                in.setObjectInputFilter(filter);
            }
            Object value = in.readObject();
            if (value != null
                    && !MethodType.methodType(type).wrap().returnType().isInstance(value)) {
                throw new InvalidObjectException("it is a " + value.getClass().getName() + ", not a " + type.getName());
            }
            return value;
        } catch (ClassNotFoundException e) {
            throw new IOException("this rank lacks the class " + e.getMessage(), e);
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
