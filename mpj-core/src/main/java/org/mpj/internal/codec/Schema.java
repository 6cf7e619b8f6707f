package org.mpj.internal.codec;

import java.util.List;

/** A declared type: its name for errors, the fingerprint of its structure, and its serializer. */
public final class Schema {
    private static final long FNV_OFFSET_BASIS = 0xcbf29ce484222325L;
    private static final long FNV_PRIME = 0x100000001b3L;

    final String name;
    final long fingerprint;
    final Serializer root;

    Schema(String name, String structure, Serializer root) {
        this(name, hash(FNV_OFFSET_BASIS, structure), root);
    }

    private Schema(String name, long fingerprint, Serializer root) {
        this.name = name;
        this.fingerprint = fingerprint;
        this.root = root;
    }

    /** Throws {@link IllegalArgumentException} if any type within the class is not supported. */
    public static Schema of(Class<?> type) {
        return SchemaCache.get(type);
    }

    /** Lists of what another codec encodes. Their fingerprint can say no more than that. */
    public static <T> Schema listOf(Encoder<T> encoder, Decoder<T> decoder) {
        return new Schema("?", "?", new CustomSerializer<>(encoder, decoder)).list();
    }

    /** Lists of this type. */
    public Schema list() {
        return new Schema("List<" + name + ">", hash(fingerprint, " list"), new CollectionSerializer(List.class, root));
    }

    /** Continues a 64-bit FNV-1a hash. It guards against mistakes, not forgery. */
    private static long hash(long start, String text) {
        long hash = start;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * FNV_PRIME;
        }
        return hash;
    }
}
