package org.mpj.internal.codec;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InaccessibleObjectException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.mpj.internal.datatype.Primitive;

/**
 * Walks a declared type, makes the serializers, and describes the structure for the fingerprint. A path, as in
 * {@code Order.lines[].price}, tells an error where the walk is.
 */
final class SchemaBuilder {
    /** Ends the walk of a type such as {@code record Nest<T>(Nest<List<T>> next)}, which has new arguments at every level. */
    private static final int MAX_ARGUMENT_DEPTH = 16;

    /** It must be the same in every JVM, so it depends on no hash code and no order that is unspecified. */
    private final StringBuilder structure = new StringBuilder();

    /** The records and sealed interfaces that the walk has entered, and for each its index here. */
    private final List<Serializer> entered = new ArrayList<>();

    private final Map<ResolvedType, Integer> indices = new HashMap<>();

    private SchemaBuilder() {}

    static Schema build(Class<?> type) {
        SchemaBuilder builder = new SchemaBuilder();
        Serializer root = builder.walk(ResolvedType.of(type), type.getSimpleName());
        return new Schema(type.getTypeName(), builder.structure.toString(), root);
    }

    private Serializer walk(ResolvedType type, String path) {
        Class<?> raw = type.raw;
        Integer index = indices.get(type);
        Primitive primitive = LittleEndian.primitiveOf(raw);
        if (index != null) {
            structure.append('#').append(index);
            return entered.get(index);
        } else if (type.depth > MAX_ARGUMENT_DEPTH) {
            throw refusal(path, "its type arguments nest more than " + MAX_ARGUMENT_DEPTH + " deep");
        } else if (primitive != null) {
            Serializer box = new BoxSerializer(raw, primitive);
            structure.append(box.type.getSimpleName());
            return box;
        } else if (raw == String.class) {
            structure.append("String");
            return new StringSerializer();
        } else if (raw.isEnum()) {
            return walkEnum(raw);
        } else if (raw.isRecord()) {
            return walkRecord(type, path);
        } else if (raw.isInterface() && raw.isSealed()) {
            return walkSealed(type, path);
        } else if (raw.isArray()) {
            return walkArray(type, path);
        }
        return walkContainer(type, path);
    }

    private Serializer walkEnum(Class<?> type) {
        structure.append("enum ").append(type.getSimpleName()).append('{');
        for (Object constant : type.getEnumConstants()) {
            structure.append(((Enum<?>) constant).name()).append(',');
        }
        structure.append('}');
        return new EnumSerializer(type);
    }

    private Serializer walkRecord(ResolvedType type, String path) {
        RecordClass record;
        try {
            record = new RecordClass(type.raw);
        } catch (InaccessibleObjectException e) {
            throw refusal(path, howToOpen(type.raw));
        }
        if (RecordAccessGenerator.slots(record) > RecordAccessGenerator.MAX_SLOTS) {
            throw refusal(
                    path,
                    "it has more than " + RecordAccessGenerator.MAX_SLOTS
                            + " components, if a long or a double counts as two");
        }
        RecordSerializer serializer = new RecordSerializer(type.raw, record);
        enter(type, serializer, "record ");
        for (int i = 0, reference = 0; i < record.fields.length; i++) {
            String name = record.fields[i].getName();
            structure.append(name).append(':');
            if (record.fields[i].getType().isPrimitive()) {
                structure.append(record.fields[i].getType().getName());
            } else {
                serializer.references[reference++] = walk(type.resolve(record.types[i]), path + "." + name);
            }
            structure.append(',');
        }
        structure.append('}');
        return serializer;
    }

    private Serializer walkSealed(ResolvedType type, String path) {
        SealedSerializer serializer = new SealedSerializer(type.raw);
        enter(type, serializer, "sealed ");
        SortedMap<String, ResolvedType> members = new TreeMap<>();
        addMembers(type, members);
        for (ResolvedType member : members.values()) {
            String memberPath = path + "(" + member.raw.getSimpleName() + ")";
            if (!member.raw.isRecord() && !member.raw.isEnum()) {
                throw refusal(memberPath, member.raw.getTypeName() + " is no record, enum or sealed interface");
            }
            serializer.add(walk(member, memberPath));
            structure.append(',');
        }
        structure.append('}');
        return serializer;
    }

    /** Sorts them by name, since the JVM promises no order. One that two interfaces permit is there once. */
    private static void addMembers(ResolvedType sealed, SortedMap<String, ResolvedType> members) {
        for (Class<?> member : sealed.raw.getPermittedSubclasses()) {
            if (member.isInterface() && member.isSealed()) {
                addMembers(sealed.subtype(member), members);
            } else {
                members.putIfAbsent(member.getSimpleName() + " " + member.getName(), sealed.subtype(member));
            }
        }
    }

    private void enter(ResolvedType type, Serializer serializer, String kind) {
        indices.put(type, entered.size());
        entered.add(serializer);
        structure.append(kind).append(type.raw.getSimpleName()).append('{');
    }

    private Serializer walkArray(ResolvedType type, String path) {
        Class<?> element = type.raw.getComponentType();
        if (element.isPrimitive()) {
            structure.append(type.raw.getSimpleName());
            return new PrimitiveArraySerializer(type.raw, requireNonNull(LittleEndian.primitiveOf(element)));
        }
        return new ObjectArraySerializer(element, walkArgument("Array", type.arguments.get(0), path + "[]"));
    }

    /** A container may be declared as its interface, or as a class that the decoded one is an instance of. */
    private Serializer walkContainer(ResolvedType type, String path) {
        Class<?> raw = type.raw;
        List<ResolvedType> arguments = type.arguments;
        if (raw == List.class || raw == ArrayList.class) {
            return new CollectionSerializer(List.class, walkArgument("List", arguments.get(0), path + "[]"));
        } else if (raw == Set.class || raw == HashSet.class || raw == LinkedHashSet.class) {
            return new CollectionSerializer(Set.class, walkArgument("Set", arguments.get(0), path + "[]"));
        } else if (raw == Map.class || raw == HashMap.class || raw == LinkedHashMap.class) {
            return new MapSerializer(
                    walkArgument("Map", arguments.get(0), path + "[key]"),
                    walkArgument("", arguments.get(1), path + "[value]"));
        } else if (raw == Optional.class) {
            return new OptionalSerializer(raw, walkArgument("Optional", arguments.get(0), path));
        } else if (raw == OptionalInt.class || raw == OptionalLong.class || raw == OptionalDouble.class) {
            Class<?> content =
                    raw == OptionalInt.class ? int.class : raw == OptionalLong.class ? long.class : double.class;
            return new OptionalSerializer(raw, walkArgument(raw.getSimpleName(), ResolvedType.of(content), path));
        }
        throw refusal(path, whyUnsupported(raw));
    }

    private Serializer walkArgument(String container, ResolvedType argument, String path) {
        structure.append(container).append('<');
        Serializer serializer = walk(argument, path);
        structure.append('>');
        return serializer;
    }

    private static String whyUnsupported(Class<?> type) {
        if (type == Object.class) {
            return "its type is Object, or a type argument that is missing or has no upper bound; for a list by itself, use Codec.listOf";
        } else if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
            return type.getTypeName() + " is not supported; declare a List, a Set or a Map";
        }
        return type.getTypeName()
                + " is no record, enum, sealed interface, primitive, box, string, array, List, Set, Map or Optional";
    }

    private static String howToOpen(Class<?> type) {
        String module = type.getModule().getName();
        String opened = type.getPackageName();
        String library = SchemaBuilder.class.getModule().getName();
        return "the module " + module + " does not open the package of " + type.getName() + "; add \"opens " + opened
                + (library == null ? "" : " to " + library) + ";\" to its module-info.java, or run with --add-opens "
                + module + "/" + opened + "=" + (library == null ? "ALL-UNNAMED" : library);
    }

    private static IllegalArgumentException refusal(String path, String reason) {
        return new IllegalArgumentException("cannot make a codec for " + path + ": " + reason);
    }
}
