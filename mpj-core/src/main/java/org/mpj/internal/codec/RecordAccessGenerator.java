package org.mpj.internal.codec;

import static java.lang.invoke.MethodType.methodType;
import static java.lang.reflect.Modifier.FINAL;
import static java.lang.reflect.Modifier.STATIC;
import static java.util.Objects.requireNonNull;
import static org.mpj.internal.codec.ClassWriter.AALOAD;
import static org.mpj.internal.codec.ClassWriter.ALOAD;
import static org.mpj.internal.codec.ClassWriter.ARETURN;
import static org.mpj.internal.codec.ClassWriter.ASTORE;
import static org.mpj.internal.codec.ClassWriter.GETSTATIC;
import static org.mpj.internal.codec.ClassWriter.IADD;
import static org.mpj.internal.codec.ClassWriter.ILOAD;
import static org.mpj.internal.codec.ClassWriter.INVOKESPECIAL;
import static org.mpj.internal.codec.ClassWriter.INVOKESTATIC;
import static org.mpj.internal.codec.ClassWriter.INVOKEVIRTUAL;
import static org.mpj.internal.codec.ClassWriter.NEWARRAY;
import static org.mpj.internal.codec.ClassWriter.PUTSTATIC;
import static org.mpj.internal.codec.ClassWriter.RETURN;
import static org.mpj.internal.codec.ClassWriter.T_BYTE;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.mpj.internal.codec.ClassWriter.Code;

/**
 * Generates the {@link RecordAccess} of a record class, as a hidden class. For {@code record Atom(double mass, String name, int id)}:
 *
 * <pre>
 * void putPrimitives(Object record, byte[] bytes, int at) {
 *     LittleEndian.putDouble(bytes, at + 0, (double) handle0.invokeExact(record));
 *     LittleEndian.putInt(bytes, at + 8, (int) handle1.invokeExact(record));
 * }
 *
 * Object construct(byte[] bytes, int at, Object[] references) {
 *     return handle2.invokeExact(LittleEndian.getDouble(bytes, at + 0), references[0], LittleEndian.getInt(bytes, at + 8));
 * }
 * </pre>
 *
 * The handles reach private fields and constructors. They are constants, so the JIT compiler inlines them. Reflection takes six
 * times as long as this, and the same code composed of method handles is slower both to build and to run.
 */
final class RecordAccessGenerator {
    /** A method handle has fewer slots for arguments than a constructor has. A long or a double takes two. */
    static final int MAX_SLOTS = 252;

    private static final String SUPER = "org/mpj/internal/codec/RecordAccess";
    private static final String SELF = SUPER + "$Generated";
    private static final String LITTLE_ENDIAN = "org/mpj/internal/codec/LittleEndian";
    private static final String HANDLE = "java/lang/invoke/MethodHandle";
    private static final String HANDLE_TYPE = "L" + HANDLE + ";";
    private static final String LOOKUP_TYPE = "Ljava/lang/invoke/MethodHandles$Lookup;";
    private static final String PUT_PRIMITIVES = "(Ljava/lang/Object;[BI)V";

    /** Enough for any of the methods, besides the constructor's arguments. */
    private static final int STACK = 4;

    private static final int LOCALS = 4;

    private final MethodHandles.Lookup lookup = MethodHandles.lookup();
    private final ClassWriter writer = new ClassWriter(SELF, SUPER);
    private final List<MethodHandle> handles = new ArrayList<>();
    private final RecordClass record;

    private RecordAccessGenerator(RecordClass record) {
        this.record = record;
    }

    static RecordAccess generate(RecordClass record) {
        try {
            return new RecordAccessGenerator(record).generate();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot generate the code for " + record.constructor.getName(), e);
        }
    }

    /** How many bytes a component takes among the primitives. */
    static int bytes(Field field) {
        return field.getType().isPrimitive()
                ? requireNonNull(LittleEndian.primitiveOf(field.getType())).bytes()
                : 0;
    }

    static int slots(RecordClass record) {
        int slots = 0;
        for (Field field : record.fields) {
            slots += bytes(field) == Long.BYTES ? 2 : 1;
        }
        return slots;
    }

    private RecordAccess generate() throws ReflectiveOperationException {
        addToMessage(addPutPrimitives());
        addConstruct();
        addInitializers();
        return (RecordAccess) lookup.defineHiddenClassWithClassData(writer.toBytes(), handles, true)
                .lookupClass()
                .getDeclaredConstructor()
                .newInstance();
    }

    /** Returns the number of bytes that the method writes. Its locals are this, record, bytes and at. */
    private int addPutPrimitives() throws IllegalAccessException {
        Code code = writer.code();
        int offset = 0;
        for (Field field : record.fields) {
            Class<?> type = field.getType();
            if (type.isPrimitive()) {
                MethodHandle getter = lookup.unreflectGetter(field).asType(methodType(type, Object.class));
                code.op(ALOAD, 2).op(ILOAD, 3).push(offset).op(IADD);
                invoke(load(code, getter).op(ALOAD, 1), getter);
                code.member(
                        INVOKESTATIC,
                        LITTLE_ENDIAN,
                        "put" + capitalized(type),
                        "([BI" + type.descriptorString() + ")V");
                offset += bytes(field);
            }
        }
        writer.addMethod(0, "putPrimitives", PUT_PRIMITIVES, STACK, LOCALS, code.op(RETURN));
        return offset;
    }

    /** Its locals are this, record and the new array. */
    private void addToMessage(int primitiveBytes) {
        Code code = writer.code();
        code.push(SchemaCodec.HEADER_BYTES + primitiveBytes)
                .op(NEWARRAY, T_BYTE)
                .op(ASTORE, 2);
        code.op(ALOAD, 0).op(ALOAD, 1).op(ALOAD, 2).push(SchemaCodec.HEADER_BYTES);
        code.member(INVOKEVIRTUAL, SELF, "putPrimitives", PUT_PRIMITIVES);
        writer.addMethod(
                0,
                "toMessage",
                "(Ljava/lang/Object;)[B",
                STACK,
                LOCALS,
                code.op(ALOAD, 2).op(ARETURN));
    }

    /** Its locals are this, bytes, at and references. */
    private void addConstruct() throws IllegalAccessException {
        MethodHandle exact = lookup.unreflectConstructor(record.constructor);
        MethodHandle constructor = exact.asType(exact.type().erase());
        Code code = load(writer.code(), constructor);
        int offset = 0;
        int reference = 0;
        for (Field field : record.fields) {
            Class<?> type = field.getType();
            if (type.isPrimitive()) {
                code.op(ALOAD, 1).op(ILOAD, 2).push(offset).op(IADD);
                code.member(INVOKESTATIC, LITTLE_ENDIAN, "get" + capitalized(type), "([BI)" + type.descriptorString());
                offset += bytes(field);
            } else {
                code.op(ALOAD, 3).push(reference++).op(AALOAD);
            }
        }
        invoke(code, constructor);
        String descriptor = "([BI[Ljava/lang/Object;)Ljava/lang/Object;";
        writer.addMethod(0, "construct", descriptor, STACK + slots(record), LOCALS, code.op(ARETURN));
    }

    /** The constructor, and a static field for each handle, which is set from the class data. */
    private void addInitializers() {
        Code constructor = writer.code().op(ALOAD, 0).member(INVOKESPECIAL, SUPER, "<init>", "()V");
        writer.addMethod(0, "<init>", "()V", STACK, LOCALS, constructor.op(RETURN));
        Code code = writer.code();
        for (int i = 0; i < handles.size(); i++) {
            writer.addField(STATIC | FINAL, "handle" + i, HANDLE_TYPE);
            code.member(INVOKESTATIC, "java/lang/invoke/MethodHandles", "lookup", "()" + LOOKUP_TYPE)
                    .push(i);
            code.member(INVOKESTATIC, SUPER, "handle", "(" + LOOKUP_TYPE + "I)" + HANDLE_TYPE);
            code.member(PUTSTATIC, SELF, "handle" + i, HANDLE_TYPE);
        }
        writer.addMethod(STATIC, "<clinit>", "()V", STACK, LOCALS, code.op(RETURN));
    }

    private Code load(Code code, MethodHandle handle) {
        handles.add(handle);
        return code.member(GETSTATIC, SELF, "handle" + (handles.size() - 1), HANDLE_TYPE);
    }

    private static void invoke(Code code, MethodHandle handle) {
        code.member(INVOKEVIRTUAL, HANDLE, "invokeExact", handle.type().toMethodDescriptorString());
    }

    private static String capitalized(Class<?> primitive) {
        return Character.toUpperCase(primitive.getName().charAt(0))
                + primitive.getName().substring(1);
    }
}
