package org.mpj.internal.job;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The user's {@code main}, found by the rules of Java 25 on every JDK: it is not private, returns nothing, may be
 * inherited, may be an instance method, and takes a {@code String[]} or, failing that, nothing.
 */
public final class MainMethod {
    private final Method method;
    private final @Nullable Constructor<?> constructor;

    private MainMethod(Method method, @Nullable Constructor<?> constructor) {
        this.method = method;
        this.constructor = constructor;
    }

    /** Loads the class, and runs none of its code. */
    public static MainMethod find(String className, ClassLoader loader) {
        try {
            Class<?> type = Class.forName(className.replace('/', '.'), false, loader);
            Method method = choose(type);
            method.setAccessible(true);
            return new MainMethod(method, Modifier.isStatic(method.getModifiers()) ? null : constructor(type));
        } catch (ClassNotFoundException e) {
            throw new CannotStartException("cannot find the class " + className
                    + (className.equals("java")
                            ? "; leave that word out, since each rank is a JVM already"
                            : "; check its full name and the class path"));
        } catch (LinkageError e) {
            throw new CannotStartException("cannot load the class " + className + ": " + e);
        }
    }

    /** Runs the program, and throws whatever it throws. */
    public void invoke(String[] args) throws Throwable {
        try {
            Object instance = constructor == null ? null : constructor.newInstance();
            method.invoke(instance, method.getParameterCount() == 0 ? new Object[0] : new Object[] {args});
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private static Method choose(Class<?> type) {
        List<Method> methods = new ArrayList<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            methods.addAll(List.of(owner.getDeclaredMethods()));
        }
        methods.addAll(List.of(type.getMethods())); // for the default methods of interfaces
        for (List<?> parameters : List.of(List.of(String[].class), List.of())) {
            for (Method method : methods) {
                if (method.getName().equals("main")
                        && method.getReturnType() == void.class
                        && !Modifier.isPrivate(method.getModifiers())
                        && List.of(method.getParameterTypes()).equals(parameters)) {
                    return method;
                }
            }
        }
        throw new CannotStartException(
                "the class " + type.getName() + " has no main method; add public static void main(String[] args)");
    }

    private static Constructor<?> constructor(Class<?> type) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (constructor.getParameterCount() == 0
                    && !Modifier.isPrivate(constructor.getModifiers())
                    && !Modifier.isAbstract(type.getModifiers())) {
                constructor.setAccessible(true);
                return constructor;
            }
        }
        throw new CannotStartException("the main method of " + type.getName()
                + " is not static, and the class cannot be constructed without arguments");
    }
}
