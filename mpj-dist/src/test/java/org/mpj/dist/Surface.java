package org.mpj.dist;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Describes what a program can rely on in some jars, as lines. Any change that could break such a program, in source or
 * compiled, makes a line disappear.
 */
final class Surface {
    private Surface() {}

    static SortedSet<String> of(List<Path> jars, Set<String> packages) throws Exception {
        SortedSet<String> lines = new TreeSet<>();
        for (Path jar : jars) {
            try (JarFile file = new JarFile(jar.toFile());
                    URLClassLoader loader = loader(jar)) {
                for (JarEntry entry : Collections.list(file.entries())) {
                    Matcher name = Pattern.compile("(.*)\\.[\\w$]+(?=\\.class$)")
                            .matcher(entry.getName().replace('/', '.'));
                    if (name.find() && packages.contains(name.group(1))) {
                        describe(loader.loadClass(name.group()), lines);
                    }
                }
            }
        }
        return lines;
    }

    /** Two jars have a package mpi, so each must be asked before the class path is. */
    private static URLClassLoader loader(Path jar) throws IOException {
        return new URLClassLoader(new URL[] {jar.toUri().toURL()}) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!name.startsWith("mpi.") && !name.startsWith("org.mpj.compat.")) {
                    return super.loadClass(name, resolve);
                }
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : findClass(name);
            }
        };
    }

    private static void describe(Class<?> type, Set<String> lines) throws IllegalAccessException {
        if (!isVisible(type)) {
            return;
        }
        List<String> facts = new ArrayList<>();
        facts.add("is " + (type.isSealed() ? "sealed " : "") + modifiers(type.getModifiers())
                + (type.isInterface() ? "interface" : "class") + parameters(type.getTypeParameters()));
        supertypes(type).forEach(supertype -> facts.add("extends " + supertype.getTypeName()));
        for (Field field : members(type.getFields(), type.getDeclaredFields())) {
            facts.add(field.getName() + ": " + modifiers(field.getModifiers())
                    + field.getGenericType().getTypeName() + constant(field));
        }
        for (Executable constructor : members(type.getConstructors(), type.getDeclaredConstructors())) {
            facts.add("new" + signature(constructor));
        }
        List<Method> methods = members(type.getMethods(), type.getDeclaredMethods());
        for (Method method : methods) {
            facts.add(method.getName() + signature(method) + ": " + modifiers(method.getModifiers())
                    + method.getGenericReturnType().getTypeName()
                    + (method.getDefaultValue() == null
                            ? ""
                            : " = " + Arrays.deepToString(new Object[] {method.getDefaultValue()})));
        }
        if (Modifier.isAbstract(type.getModifiers()) && !type.isSealed()) {
            facts.add("requires "
                    + methods.stream()
                            .filter(method ->
                                    Modifier.isAbstract(method.getModifiers()) && method.getDefaultValue() == null)
                            .map(Method::getName)
                            .sorted()
                            .toList());
        }
        facts.forEach(fact ->
                lines.add(type.getName() + " " + fact.replaceAll("\\b(java\\.lang|org\\.mpj|mpi)\\.(?=[A-Z])", "")));
    }

    private static boolean isVisible(Class<?> type) {
        return isVisible(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    /** What a type declares, and what it inherits from one that has no lines of its own. */
    private static <M extends Member> List<M> members(M[] inherited, M[] declared) {
        return Stream.concat(
                        Stream.of(inherited).filter(member -> !isVisible(member.getDeclaringClass())),
                        Stream.of(declared))
                .filter(member -> isVisible(member.getModifiers()))
                .toList();
    }

    private static List<Type> supertypes(Class<?> type) {
        List<Type> found = new ArrayList<>(List.of(type.getGenericInterfaces()));
        Class<?> parent = type.getSuperclass();
        if (parent != null && parent != Object.class) {
            found.addAll(isVisible(parent) ? List.of(type.getGenericSuperclass()) : supertypes(parent));
        }
        return found;
    }

    private static String modifiers(int modifiers) {
        String words = Modifier.toString(modifiers & (Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL));
        return words.isEmpty() ? "" : words + " ";
    }

    private static String signature(Executable call) {
        return parameters(call.getTypeParameters()) + "(" + names(call.getGenericParameterTypes())
                + (call.isVarArgs() ? " ...)" : ")")
                + (call.getExceptionTypes().length == 0 ? "" : " throws " + names(call.getGenericExceptionTypes()));
    }

    private static String parameters(TypeVariable<?>[] variables) {
        return variables.length == 0
                ? ""
                : Stream.of(variables)
                        .map(variable -> variable + " extends " + names(variable.getBounds()))
                        .collect(Collectors.joining(", ", "<", ">"))
                        .replace(" extends java.lang.Object", "");
    }

    private static String names(Type[] types) {
        return Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(", "));
    }

    /** The compiler copies such a value into the program. */
    private static String constant(Field field) throws IllegalAccessException {
        return field.getType().isPrimitive()
                        && Modifier.isStatic(field.getModifiers())
                        && Modifier.isFinal(field.getModifiers())
                        && field.trySetAccessible()
                ? " = " + field.get(null)
                : "";
    }
}
