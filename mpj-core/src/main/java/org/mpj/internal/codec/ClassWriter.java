package org.mpj.internal.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;

/**
 * Writes a class file whose methods have no branches, and so need no stack maps. Chapter 4 of the JVM specification has the
 * format. All names must be ASCII.
 */
final class ClassWriter {
    static final int SIPUSH = 0x11;
    static final int ILOAD = 0x15;
    static final int ALOAD = 0x19;
    static final int AALOAD = 0x32;
    static final int ASTORE = 0x3a;
    static final int IADD = 0x60;
    static final int ARETURN = 0xb0;
    static final int RETURN = 0xb1;
    static final int GETSTATIC = 0xb2;
    static final int PUTSTATIC = 0xb3;
    static final int INVOKEVIRTUAL = 0xb6;
    static final int INVOKESPECIAL = 0xb7;
    static final int INVOKESTATIC = 0xb8;
    static final int NEWARRAY = 0xbc;

    /** The operand of {@link #NEWARRAY} for bytes. */
    static final int T_BYTE = 8;

    private static final int MAGIC = 0xCAFEBABE;
    private static final int JAVA_17 = 61;
    private static final int UTF8 = 1;
    private static final int CLASS = 7;
    private static final int FIELD_REF = 9;
    private static final int METHOD_REF = 10;
    private static final int NAME_AND_TYPE = 12;

    /** The bytes of a Code attribute besides its instructions. */
    private static final int CODE_OVERHEAD_BYTES = 12;

    private final Map<String, Integer> constantIndices = new HashMap<>();
    private final Bytes constants = new Bytes();
    private final Bytes fields = new Bytes();
    private final Bytes methods = new Bytes();
    private final int thisClass;
    private final int superClass;
    private int fieldCount;
    private int methodCount;

    ClassWriter(String name, String superName) {
        thisClass = classConstant(name);
        superClass = classConstant(superName);
    }

    /** The instructions of one method. */
    final class Code {
        private final Bytes bytes = new Bytes();

        Code op(int opcode) {
            bytes.write(opcode);
            return this;
        }

        Code op(int opcode, int operand) {
            return op(opcode).op(operand);
        }

        /** Pushes an int that fits a short. */
        Code push(int value) {
            op(SIPUSH).bytes.u2(value);
            return this;
        }

        /** An instruction on a field or a method. */
        Code member(int opcode, String owner, String name, String descriptor) {
            int nameAndType = pair(NAME_AND_TYPE, utf8(name), utf8(descriptor));
            op(opcode)
                    .bytes
                    .u2(pair(opcode < INVOKEVIRTUAL ? FIELD_REF : METHOD_REF, classConstant(owner), nameAndType));
            return this;
        }
    }

    Code code() {
        return new Code();
    }

    void addField(int modifiers, String name, String descriptor) {
        fieldCount++;
        fields.u2(modifiers).u2(utf8(name)).u2(utf8(descriptor)).u2(0); // no attributes
    }

    void addMethod(int modifiers, String name, String descriptor, int maxStack, int maxLocals, Code code) {
        methodCount++;
        methods.u2(modifiers).u2(utf8(name)).u2(utf8(descriptor));
        methods.u2(1).u2(utf8("Code")).u4(CODE_OVERHEAD_BYTES + code.bytes.size());
        methods.u2(maxStack).u2(maxLocals).u4(code.bytes.size()).append(code.bytes.toByteArray());
        methods.u2(0).u2(0); // no exception handlers, no attributes
    }

    byte[] toBytes() {
        Bytes file = new Bytes().u4(MAGIC).u2(0).u2(JAVA_17);
        file.u2(constantIndices.size() + 1).append(constants.toByteArray());
        file.u2(Modifier.FINAL).u2(thisClass).u2(superClass).u2(0); // no interfaces
        file.u2(fieldCount).append(fields.toByteArray()).u2(methodCount).append(methods.toByteArray());
        return file.u2(0).toByteArray(); // no attributes
    }

    private int utf8(String text) {
        return constant(UTF8, new Bytes().u2(text.length()).append(text.getBytes(ISO_8859_1)));
    }

    private int classConstant(String name) {
        return constant(CLASS, new Bytes().u2(utf8(name)));
    }

    private int pair(int tag, int first, int second) {
        return constant(tag, new Bytes().u2(first).u2(second));
    }

    /** The index of an entry in the constant pool, which is added unless it is there. */
    private int constant(int tag, Bytes content) {
        int next = constantIndices.size() + 1;
        Integer known = constantIndices.putIfAbsent((char) tag + content.toString(ISO_8859_1), next);
        if (known != null) {
            return known;
        }
        constants.write(tag);
        constants.append(content.toByteArray());
        return next;
    }

    /** Big-endian, with the specification's names for the sizes. */
    private static final class Bytes extends ByteArrayOutputStream {
        Bytes u2(int value) {
            write(value >> 8);
            write(value);
            return this;
        }

        Bytes u4(int value) {
            return u2(value >> 16).u2(value);
        }

        Bytes append(byte[] more) {
            writeBytes(more);
            return this;
        }
    }
}
