package org.mpj.runtime.instrument;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.mpj.internal.asm.ClassWriter;
import org.mpj.internal.asm.Handle;
import org.mpj.internal.asm.Label;
import org.mpj.internal.asm.MethodVisitor;
import org.mpj.internal.asm.Opcodes;
import org.mpj.internal.asm.Type;
import org.mpj.internal.profile.Counters;
import org.mpj.internal.profile.Profiler;
import org.mpj.internal.profile.ThreadProfile;

/**
 * The class that stands for one call site. Its one method has the name of the call.
 *
 * <pre>{@code
 * public static Status recv(Communicator receiver, Buf<?> into, int source, int tag) {
 *     ThreadProfile thread = Profiler.thread();
 *     Counters outer = thread.enter(SITE);
 *     try {
 *         return receiver.recv(into, source, tag);
 *     } finally {
 *         thread.exit(outer);
 *     }
 * }
 * }</pre>
 */
final class Wrapper {
    private static final String THREAD = Type.getInternalName(ThreadProfile.class);
    private static final String COUNTERS = Type.getInternalName(Counters.class);

    /** The most that lies on the stack beside the arguments: a result of two slots, and the two operands of {@code exit}. */
    private static final int EXTRA_STACK = 4;

    final Handle method;

    private final Handle target;
    private final String descriptor;
    private final int site;

    Wrapper(String className, Handle target, Type receiver, int site) {
        this.target = target;
        this.descriptor = target.getTag() == Opcodes.H_INVOKESTATIC
                ? target.getDesc()
                : "(" + receiver.getDescriptor() + target.getDesc().substring(1);
        this.site = site;
        this.method = new Handle(Opcodes.H_INVOKESTATIC, className, target.getName(), descriptor, false);
    }

    byte[] classFile() {
        ClassWriter writer = new ClassWriter(0);
        int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC;
        writer.visit(Opcodes.V17, access | Opcodes.ACC_FINAL, method.getOwner(), null, "java/lang/Object", null);
        writeInitializer(writer.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null));
        writeMethod(writer.visitMethod(access | Opcodes.ACC_STATIC, method.getName(), descriptor, null, null));
        return writer.toByteArray();
    }

    /**
     * HotSpot inlines a method only after its class has resolved the types in its signature, which reflection does. Without inlining, each
     * call allocates its {@code Buf} and its {@code Status}. This waits for the first call, since a call that is never made may name a
     * missing type.
     */
    private void writeInitializer(MethodVisitor code) {
        code.visitCode();
        code.visitLdcInsn(Type.getObjectType(method.getOwner()));
        code.visitMethodInsn(
                Opcodes.INVOKEVIRTUAL, "java/lang/Class", "getDeclaredMethods", "()[Ljava/lang/reflect/Method;", false);
        code.visitInsn(Opcodes.RETURN);
        code.visitMaxs(1, 0);
        code.visitEnd();
    }

    private void writeMethod(MethodVisitor code) {
        Label call = new Label();
        Label returned = new Label();
        Label threw = new Label();
        int threadSlot = Stream.of(Type.getArgumentTypes(descriptor))
                .mapToInt(Type::getSize)
                .sum();

        code.visitCode();
        code.visitTryCatchBlock(call, returned, threw, null);
        writeEnter(code, threadSlot);

        code.visitLabel(call);
        writeCall(code);
        code.visitLabel(returned);
        writeExit(code, threadSlot);
        code.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));

        code.visitLabel(threw);
        List<Object> locals = new ArrayList<>(Collections.nCopies(threadSlot, Opcodes.TOP));
        locals.addAll(List.of(THREAD, COUNTERS));
        code.visitFrame(Opcodes.F_FULL, locals.size(), locals.toArray(), 1, new Object[] {"java/lang/Throwable"});
        writeExit(code, threadSlot);
        code.visitInsn(Opcodes.ATHROW);
        code.visitMaxs(threadSlot + EXTRA_STACK, threadSlot + 2);
        code.visitEnd();
    }

    private void writeEnter(MethodVisitor code, int threadSlot) {
        code.visitMethodInsn(
                Opcodes.INVOKESTATIC, Type.getInternalName(Profiler.class), "thread", "()L" + THREAD + ";", false);
        code.visitInsn(Opcodes.DUP);
        code.visitVarInsn(Opcodes.ASTORE, threadSlot);
        code.visitLdcInsn(site);
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, THREAD, "enter", "(I)L" + COUNTERS + ";", false);
        code.visitVarInsn(Opcodes.ASTORE, threadSlot + 1);
    }

    private void writeCall(MethodVisitor code) {
        int slot = 0;
        for (Type argument : Type.getArgumentTypes(descriptor)) {
            code.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
            slot += argument.getSize();
        }
        int opcode = target.getTag() == Opcodes.H_INVOKESTATIC
                ? Opcodes.INVOKESTATIC
                : target.isInterface() ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
        code.visitMethodInsn(opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    }

    private static void writeExit(MethodVisitor code, int threadSlot) {
        code.visitVarInsn(Opcodes.ALOAD, threadSlot);
        code.visitVarInsn(Opcodes.ALOAD, threadSlot + 1);
        code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, THREAD, "exit", "(L" + COUNTERS + ";)V", false);
    }
}
