package org.mpj.internal.datatype;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The sequence of basic types in a message, condensed into the one {@code long} that travels with it.
 *
 * <pre>
 * 63            28 27       10 9    8 7              0
 * |    elements   |   hash    | form | one bit a type |
 * </pre>
 *
 * Data of a single type has its type's bit alone. Only the mixed form has a hash and an element count. The loose form knows
 * which types occur but not their order: it is what remains when a collective forwards several blocks as one.
 */
public final class Signature {
    /** Raw bytes, which match anything. */
    public static final long BYTES = 1;

    private static final long TYPES = 0xFF;
    private static final long FORM = 3 << 8;
    private static final long MIXED = 1 << 8;
    private static final long LOOSE = 2 << 8;
    private static final long NOTICE = 3 << 8;
    private static final int HASH_SHIFT = 10;
    private static final int HASH_BITS = 18;
    private static final int ELEMENTS_SHIFT = HASH_SHIFT + HASH_BITS;
    private static final Primitive[] PRIMITIVES = Primitive.values();

    private Signature() {}

    public static long of(Primitive type) {
        return type.signature;
    }

    static long mixed(long types, long hash, long elements) {
        return types | MIXED | (hash >>> (Long.SIZE - HASH_BITS)) << HASH_SHIFT | elements << ELEMENTS_SHIFT;
    }

    /** The signature of two pieces of data that travel as one. */
    static long loosely(long one, long other) {
        return ((one | other) & TYPES) | LOOSE;
    }

    /** Marks a message that holds no data, but news for the engine. {@code detail} has at most 54 bits. */
    public static long notice(long detail) {
        return NOTICE | detail << HASH_SHIFT;
    }

    public static boolean isNotice(long signature) {
        return (signature & FORM) == NOTICE;
    }

    public static long noticeDetail(long signature) {
        return signature >>> HASH_SHIFT;
    }

    /** Whether data with the signature {@code sent} may be received where {@code expected} is. */
    public static boolean fits(long sent, long expected) {
        if (sent == expected || sent == BYTES || expected == BYTES) {
            return true;
        }
        boolean loose = (sent & FORM) == LOOSE || (expected & FORM) == LOOSE;
        return loose && ((expected & BYTES) != 0 || (sent & ~expected & TYPES & ~BYTES) == 0);
    }

    /** Whether data with the signature {@code sent} may have a part with the other signature. */
    public static boolean mayContain(long sent, long part) {
        return ((sent | part) & BYTES) != 0 || (part & ~sent & TYPES) == 0;
    }

    /** The only type in the data, or null if there are several. */
    public static @Nullable Primitive uniformType(long signature) {
        long types = signature & TYPES;
        return Long.bitCount(types) == 1 ? PRIMITIVES[Long.numberOfTrailingZeros(types)] : null;
    }

    /** The number of basic values in {@code bytes} of data. */
    public static long elements(long signature, long bytes) {
        Primitive type = uniformType(signature);
        return type != null ? bytes >> type.shift : signature >>> ELEMENTS_SHIFT;
    }

    /** For messages: "120 doubles", or "24 bytes of int and double". */
    public static String describe(long signature, long bytes) {
        Primitive uniform = uniformType(signature);
        if (uniform != null && bytes % uniform.bytes() == 0) {
            return uniform.amount(bytes >> uniform.shift);
        }
        StringJoiner types = new StringJoiner(" and ", " of ", "").setEmptyValue("");
        for (Primitive type : PRIMITIVES) {
            if ((signature & of(type)) != 0) {
                types.add(type.toString());
            }
        }
        return Primitive.BYTE.amount(bytes) + types;
    }
}
