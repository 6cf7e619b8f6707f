package org.mpj.runtime.instrument;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.mpj.internal.asm.ClassReader;
import org.mpj.internal.asm.ClassVisitor;
import org.mpj.internal.asm.ClassWriter;
import org.mpj.internal.asm.Handle;
import org.mpj.internal.asm.Label;
import org.mpj.internal.asm.MethodVisitor;
import org.mpj.internal.asm.Opcodes;
import org.mpj.internal.asm.Type;
import org.mpj.internal.profile.Site;

/**
 * Turns each of a class's {@link ProfiledCalls}, and each method reference to one, into a call of a new {@link Wrapper}. That takes
 * and leaves the same operands, so the program's own methods keep their stack frames.
 */
final class CallSiteRewriter extends ClassVisitor {
    private static final int NO_LINE = 0;

    private final ToIntFunction<Site> numbers;
    private final List<Wrapper> wrappers = new ArrayList<>();
    private String className = "";
    private boolean isInterface;
    private int majorVersion;
    private @Nullable String sourceFile;

    private CallSiteRewriter(ClassWriter writer, ToIntFunction<Site> numbers) {
        super(Opcodes.ASM9, writer);
        this.numbers = numbers;
    }

    /** Returns null if the class has no such call. */
    static byte @Nullable [] rewrite(byte[] classFile, ToIntFunction<Site> numbers) {
        ClassReader reader = new ClassReader(classFile);
        ClassWriter writer = new ClassWriter(reader, 0);
        CallSiteRewriter rewriter = new CallSiteRewriter(writer, numbers);
        reader.accept(rewriter, 0);
        return rewriter.wrappers.isEmpty() ? null : writer.toByteArray();
    }

    @Override
    public void visit(int version, int access, String name, String signature, String superName, String[] interfaces) {
        super.visit(version, access, name, signature, superName, interfaces);
        className = name;
        isInterface = (access & Opcodes.ACC_INTERFACE) != 0;
        majorVersion = (char) version;
    }

    @Override
    public void visitSource(String source, String debug) {
        super.visitSource(source, debug);
        sourceFile = source;
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        MethodVisitor copy = super.visitMethod(access, name, descriptor, signature, exceptions);
        boolean mayHaveStaticMethods = !isInterface || majorVersion >= Opcodes.V1_8;
        return mayHaveStaticMethods ? new Code(copy, name) : copy;
    }

    @Override
    public void visitEnd() {
        wrappers.forEach(wrapper -> wrapper.write(cv, majorVersion >= Opcodes.V1_6));
        super.visitEnd();
    }

    /** Rewrites one method. */
    private final class Code extends MethodVisitor {
        private final String method;
        private int line = NO_LINE;

        Code(MethodVisitor copy, String method) {
            super(Opcodes.ASM9, copy);
            this.method = method;
        }

        @Override
        public void visitLineNumber(int number, Label start) {
            super.visitLineNumber(number, start);
            line = number;
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
            int tag = switch (opcode) {
                case Opcodes.INVOKESTATIC -> Opcodes.H_INVOKESTATIC;
                case Opcodes.INVOKEVIRTUAL -> Opcodes.H_INVOKEVIRTUAL;
                case Opcodes.INVOKEINTERFACE -> Opcodes.H_INVOKEINTERFACE;
                default -> Opcodes.H_INVOKESPECIAL;
            };
            Wrapper wrapper = wrap(new Handle(tag, owner, name, descriptor, ofInterface), Type.getObjectType(owner));
            if (wrapper == null) {
                super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
            } else {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, className, wrapper.name, wrapper.descriptor, isInterface);
            }
        }

        /** A serializable method reference has another bootstrap method. It stays, since its serial form names the target. */
        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            Object[] rewritten = arguments.clone();
            if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                    && bootstrap.getName().equals("metafactory")) {
                Handle target = (Handle) arguments[1];
                // A static method must take a bound receiver as exactly the type that is captured.
                Type[] captured = Type.getArgumentTypes(descriptor);
                Wrapper wrapper =
                        wrap(target, captured.length > 0 ? captured[0] : Type.getObjectType(target.getOwner()));
                if (wrapper != null) {
                    rewritten[1] = new Handle(
                            Opcodes.H_INVOKESTATIC, className, wrapper.name, wrapper.descriptor, isInterface);
                }
            }
            super.visitInvokeDynamicInsn(name, descriptor, bootstrap, rewritten);
        }

        private @Nullable Wrapper wrap(Handle target, Type receiver) {
            Site.Kind kind = ProfiledCalls.kindOf(target.getOwner(), target.getName());
            if (kind == null || target.getTag() == Opcodes.H_INVOKESPECIAL) {
                return null;
            }
            String place = sourceFile == null || line == NO_LINE
                    ? className.replace('/', '.') + "." + method
                    : sourceFile + ":" + line;
            int site = numbers.applyAsInt(new Site(kind, target.getName(), place));
            Wrapper wrapper = new Wrapper("mpj$profiled$" + wrappers.size(), target, receiver, site, line);
            wrappers.add(wrapper);
            return wrapper;
        }
    }
}
