package org.mpj.internal.codec;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A type in which each variable and wildcard has been replaced with its argument, or else with its upper bound. It is not a
 * record, since linking a record's {@code hashCode} takes longer than all the rest of making a first codec.
 */
final class ResolvedType {
    private static final ResolvedType UNKNOWN = new ResolvedType(Object.class, List.of());

    final Class<?> raw;

    /** One for each type parameter. An array has its element type here. */
    final List<ResolvedType> arguments;

    /** How deep type arguments lie within each other. */
    final int depth;

    private ResolvedType(Class<?> raw, List<ResolvedType> arguments) {
        this.raw = raw;
        this.arguments = arguments;
        int deepest = 0;
        for (ResolvedType argument : arguments) {
            deepest = Math.max(deepest, argument.depth + 1);
        }
        this.depth = deepest;
    }

    static ResolvedType of(Class<?> type) {
        return resolve(type, Map.of());
    }

    /** A type that this one's class declares, such as that of a component. */
    ResolvedType resolve(Type declared) {
        Map<Type, ResolvedType> variables = new HashMap<>();
        TypeVariable<?>[] parameters = raw.getTypeParameters();
        for (int i = 0; i < parameters.length; i++) {
            variables.put(parameters[i], arguments.get(i));
        }
        return resolve(declared, variables);
    }

    /** A class that directly implements this interface, with the arguments that follow: {@code Ok<String>} for a {@code Result<String>}. */
    ResolvedType subtype(Class<?> member) {
        Map<Type, ResolvedType> variables = new HashMap<>();
        for (Type implemented : member.getGenericInterfaces()) {
            bind(implemented, variables);
        }
        List<ResolvedType> inferred = new ArrayList<>();
        for (TypeVariable<?> parameter : member.getTypeParameters()) {
            inferred.add(variables.getOrDefault(parameter, UNKNOWN));
        }
        return new ResolvedType(member, inferred);
    }

    /** Finds the values of the variables for which a declared type is this one. */
    private void bind(Type declared, Map<Type, ResolvedType> variables) {
        if (declared instanceof TypeVariable<?>) {
            variables.putIfAbsent(declared, this);
        } else if (declared instanceof GenericArrayType array && raw.isArray()) {
            arguments.get(0).bind(array.getGenericComponentType(), variables);
        } else if (declared instanceof ParameterizedType generic
                && generic.getRawType().equals(raw)) {
            Type[] written = generic.getActualTypeArguments();
            for (int i = 0; i < written.length; i++) {
                arguments.get(i).bind(written[i], variables);
            }
        }
    }

    private static ResolvedType resolve(Type type, Map<Type, ResolvedType> variables) {
        if (type instanceof Class<?> plain) {
            return plain.isArray()
                    ? of(plain.getComponentType()).array()
                    : new ResolvedType(plain, Collections.nCopies(plain.getTypeParameters().length, UNKNOWN));
        } else if (type instanceof GenericArrayType array) {
            return resolve(array.getGenericComponentType(), variables).array();
        } else if (type instanceof WildcardType wildcard) {
            return resolve(wildcard.getUpperBounds()[0], variables);
        } else if (type instanceof ParameterizedType generic) {
            List<ResolvedType> arguments = new ArrayList<>();
            for (Type argument : generic.getActualTypeArguments()) {
                arguments.add(resolve(argument, variables));
            }
            return new ResolvedType((Class<?>) generic.getRawType(), arguments);
        }
        return resolveVariable((TypeVariable<?>) type, variables);
    }

    /** Its bound serves if that says more than its argument, as in a {@code Box<?>} of a {@code Box<T extends Shape>}. */
    private static ResolvedType resolveVariable(TypeVariable<?> variable, Map<Type, ResolvedType> variables) {
        ResolvedType argument = variables.get(variable);
        if (argument == null) {
            return UNKNOWN;
        }
        Map<Type, ResolvedType> others = new HashMap<>(variables);
        others.remove(variable); // the bound may name it
        ResolvedType bound = resolve(variable.getBounds()[0], others);
        return bound.raw.isAssignableFrom(argument.raw) ? argument : bound;
    }

    private ResolvedType array() {
        return new ResolvedType(raw.arrayType(), List.of(this));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ResolvedType that && raw == that.raw && arguments.equals(that.arguments);
    }

    @Override
    public int hashCode() {
        return 31 * raw.hashCode() + arguments.hashCode();
    }
}
