package org.mpj.runtime.instrument;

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
import org.mpj.internal.report.CallLocation;

/**
 * Turns each of a class's {@link ProfiledCalls}, and each method reference to one, into a call of its {@link Wrapper}. That takes
 * and leaves the same operands, so the program's own methods keep their stack frames.
 */
final class CallSiteRewriter extends ClassVisitor {
    private static final int NO_LINE = 0;

    private final Wrappers wrappers;
    private final String className;
    private @Nullable String sourceFile;
    private boolean changed;

    private CallSiteRewriter(ClassWriter writer, Wrappers wrappers, String className) {
        super(Opcodes.ASM9, writer);
        this.wrappers = wrappers;
        this.className = className;
    }

    /** Returns null if the class has no such call. */
    static byte @Nullable [] rewrite(byte[] classFile, Wrappers wrappers) {
        ClassReader reader = new ClassReader(classFile);
        ClassWriter writer = new ClassWriter(reader, 0);
        CallSiteRewriter rewriter = new CallSiteRewriter(writer, wrappers, reader.getClassName());
        reader.accept(rewriter, 0);
        return rewriter.changed ? writer.toByteArray() : null;
    }

    @Override
    public void visitSource(String source, String debug) {
        super.visitSource(source, debug);
        sourceFile = source;
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, String signature, String[] exceptions) {
        return new Code(super.visitMethod(access, name, descriptor, signature, exceptions), name);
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
            Handle wrapper = wrap(new Handle(tag, owner, name, descriptor, ofInterface), Type.getObjectType(owner));
            if (wrapper == null) {
                super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
            } else {
                super.visitMethodInsn(Opcodes.INVOKESTATIC, wrapper.getOwner(), name, wrapper.getDesc(), false);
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
                Handle wrapper =
                        wrap(target, captured.length > 0 ? captured[0] : Type.getObjectType(target.getOwner()));
                if (wrapper != null) {
                    rewritten[1] = wrapper;
                }
            }
            super.visitInvokeDynamicInsn(name, descriptor, bootstrap, rewritten);
        }

        private @Nullable Handle wrap(Handle target, Type receiver) {
            Site.Kind kind = ProfiledCalls.kindOf(target.getOwner(), target.getName());
            // A wrapper's class loader may not see the program's own subclasses.
            if (kind == null
                    || target.getTag() == Opcodes.H_INVOKESPECIAL
                    || (target.getTag() != Opcodes.H_INVOKESTATIC
                            && !CallLocation.isOfTheLibrary(receiver.getClassName()))) {
                return null;
            }
            String place = sourceFile == null || line == NO_LINE
                    ? className.replace('/', '.') + "." + method
                    : sourceFile + ":" + line;
            Handle wrapper = wrappers.wrap(target, receiver, new Site(kind, target.getName(), place));
            changed |= wrapper != null;
            return wrapper;
        }
    }
}
