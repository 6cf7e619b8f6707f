package org.mpj.dist;

import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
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
 * compiled, makes a line disappear. So do a few harmless ones, such as renaming a type variable or moving a method to a supertype.
 */
final class Surface {
    private Surface() {}

    static SortedSet<String> of(List<Path> jars, Set<String> packages) throws Exception {
        SortedSet<String> lines = new TreeSet<>();
        for (Path jar : jars) {
            ModuleFinder.of(jar).findAll().forEach(module -> describe(module.descriptor(), packages, lines));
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
        List<String> facts = kind(type);
        for (Field field : members(type.getFields(), type.getDeclaredFields())) {
            facts.add(field.getName() + ": " + modifiers(field)
                    + field.getGenericType().getTypeName() + constant(field));
        }
        for (Executable constructor : members(type.getConstructors(), type.getDeclaredConstructors())) {
            facts.add("new" + signature(constructor));
        }
        for (Method method : members(type.getMethods(), type.getDeclaredMethods())) {
            String name = method.getName() + signature(method);
            facts.add(name + ": " + (isOpen(type) && Modifier.isFinal(method.getModifiers()) ? "final " : "")
                    + modifiers(method) + method.getGenericReturnType().getTypeName()
                    + (method.getDefaultValue() == null
                            ? ""
                            : " = " + Arrays.deepToString(new Object[] {method.getDefaultValue()})));
        }
        facts.forEach(fact ->
                lines.add(type.getName() + " " + fact.replaceAll("\\b(java\\.lang|org\\.mpj|mpi)\\.(?=[A-Z])", "")));
    }

    /** What a program may do with the type as a whole. */
    private static List<String> kind(Class<?> type) {
        List<String> facts = new ArrayList<>();
        facts.add("is "
                + (type.isInterface()
                        ? "interface"
                        : Modifier.isAbstract(type.getModifiers()) ? "abstract class" : "class")
                + parameters(type.getTypeParameters()));
        supertypes(type).forEach(supertype -> facts.add("extends " + supertype.getTypeName()));
        if (type.isSealed()) {
            facts.add("permits "
                    + Stream.of(type.getPermittedSubclasses())
                            .filter(Surface::isVisible)
                            .map(Class::getName)
                            .sorted()
                            .toList()
                    + (Stream.of(type.getPermittedSubclasses()).allMatch(Surface::isVisible) ? "" : " and others"));
        }
        if (type.isRecord()) {
            facts.add("has "
                    + Stream.of(type.getRecordComponents())
                            .map(RecordComponent::getName)
                            .toList());
        }
        if (type.isAnnotation()) {
            facts.add("is kept for " + type.getAnnotation(Retention.class).value());
            Stream.of(type.getAnnotation(Target.class).value()).forEach(place -> facts.add("goes on " + place));
        }
        if (isOpen(type)) {
            facts.add("is open, and requires "
                    + Stream.of(type.getMethods())
                            .filter(method ->
                                    Modifier.isAbstract(method.getModifiers()) && method.getDefaultValue() == null)
                            .map(Method::getName)
                            .sorted()
                            .toList());
        }
        return facts;
    }

    private static boolean isOpen(Class<?> type) {
        return !type.isSealed() && !Modifier.isFinal(type.getModifiers());
    }

    /** Says which of the packages a module on the module path may read. */
    private static void describe(ModuleDescriptor module, Set<String> packages, Set<String> lines) {
        module.exports().stream()
                .filter(export -> !export.isQualified() && packages.contains(export.source()))
                .forEach(export -> lines.add("module " + module.name() + " exports " + export.source()));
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

    private static String modifiers(Member member) {
        String words = Modifier.toString(member.getModifiers()
                & (Modifier.PROTECTED | Modifier.STATIC | (member instanceof Field ? Modifier.FINAL : 0)));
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
