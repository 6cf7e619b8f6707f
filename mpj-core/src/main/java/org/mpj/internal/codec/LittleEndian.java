package org.mpj.internal.codec;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.datatype.Primitive;

/** Single primitives in a byte array, with all their bits. The code of {@link RecordAccessGenerator} calls these methods by name. */
final class LittleEndian {
    private static final VarHandle SHORTS = byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);
    private static final VarHandle INTS = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final VarHandle LONGS = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private LittleEndian() {}

    /** The basic type of a primitive class or its box, or null for any other class. */
    static @Nullable Primitive primitiveOf(Class<?> type) {
        return switch (type.getName()) {
            case "byte", "java.lang.Byte" -> Primitive.BYTE;
            case "boolean", "java.lang.Boolean" -> Primitive.BOOLEAN;
            case "char", "java.lang.Character" -> Primitive.CHAR;
            case "short", "java.lang.Short" -> Primitive.SHORT;
            case "int", "java.lang.Integer" -> Primitive.INT;
            case "long", "java.lang.Long" -> Primitive.LONG;
            case "float", "java.lang.Float" -> Primitive.FLOAT;
            case "double", "java.lang.Double" -> Primitive.DOUBLE;
            default -> null;
        };
    }

    static void putBoxed(Primitive type, byte[] bytes, int at, Object value) {
        switch (type) {
            case BYTE -> putByte(bytes, at, (Byte) value);
            case BOOLEAN -> putBoolean(bytes, at, (Boolean) value);
            case CHAR -> putChar(bytes, at, (Character) value);
            case SHORT -> putShort(bytes, at, (Short) value);
            case INT -> putInt(bytes, at, (Integer) value);
            case LONG -> putLong(bytes, at, (Long) value);
            case FLOAT -> putFloat(bytes, at, (Float) value);
            case DOUBLE -> putDouble(bytes, at, (Double) value);
        }
    }

    static Object getBoxed(Primitive type, byte[] bytes, int at) {
        return switch (type) {
            case BYTE -> getByte(bytes, at);
            case BOOLEAN -> getBoolean(bytes, at);
            case CHAR -> getChar(bytes, at);
            case SHORT -> getShort(bytes, at);
            case INT -> getInt(bytes, at);
            case LONG -> getLong(bytes, at);
            case FLOAT -> getFloat(bytes, at);
            case DOUBLE -> getDouble(bytes, at);
        };
    }

    static void putByte(byte[] bytes, int at, byte value) {
        bytes[at] = value;
    }

    static byte getByte(byte[] bytes, int at) {
        return bytes[at];
    }

    static void putBoolean(byte[] bytes, int at, boolean value) {
        bytes[at] = value ? (byte) 1 : 0;
    }

    static boolean getBoolean(byte[] bytes, int at) {
        return bytes[at] != 0;
    }

    static void putChar(byte[] bytes, int at, char value) {
        putShort(bytes, at, (short) value);
    }

    static char getChar(byte[] bytes, int at) {
        return (char) getShort(bytes, at);
    }

    static void putShort(byte[] bytes, int at, short value) {
        SHORTS.set(bytes, at, value);
    }

    static short getShort(byte[] bytes, int at) {
        return (short) SHORTS.get(bytes, at);
    }

    static void putInt(byte[] bytes, int at, int value) {
        INTS.set(bytes, at, value);
    }

    static int getInt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    static void putLong(byte[] bytes, int at, long value) {
        LONGS.set(bytes, at, value);
    }

    static long getLong(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    static void putFloat(byte[] bytes, int at, float value) {
        putInt(bytes, at, Float.floatToRawIntBits(value));
    }

    static float getFloat(byte[] bytes, int at) {
        return Float.intBitsToFloat(getInt(bytes, at));
    }

    static void putDouble(byte[] bytes, int at, double value) {
        putLong(bytes, at, Double.doubleToRawLongBits(value));
    }

    static double getDouble(byte[] bytes, int at) {
        return Double.longBitsToDouble(getLong(bytes, at));
    }
}
