/**
 * The encoding of {@code Codec.of} and {@code Codec.listOf}. A {@code SchemaBuilder} walks a declared type once, and makes a
 * {@code Serializer} for each type in it. The bytes name no class, so decoding can make only what was declared.
 *
 * <pre>
 * message    the fingerprint (8 bytes), then a value; for null, the fingerprint's complement alone
 * reference  0 for null; or 1, then a value, which is one of the following
 * record     its primitive components, then a reference for each other component
 * sealed     the member's index, then the member
 * enum       the ordinal
 * box        the primitive
 * string     0 for Latin-1 or 1 for UTF-16, the length, the characters
 * array      the length, then primitives or references; lists and sets likewise
 * map        the size, then a reference for each key and its value
 * optional   a reference, which is null if it is empty
 * </pre>
 *
 * Primitives are little-endian. Lengths, indices and ordinals are unsigned varints.
 */
package org.mpj.internal.codec;
