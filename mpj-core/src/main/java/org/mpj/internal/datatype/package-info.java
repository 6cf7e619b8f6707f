/**
 * The user's memory, seen as a string of packed little-endian bytes.
 *
 * <p>A {@link org.mpj.internal.datatype.Storage} is an array, flat or nested, a NIO buffer or a memory segment. A {@link org.mpj.internal.datatype.Layout}
 * says which of its bytes a datatype covers. {@link org.mpj.internal.datatype.Data} joins the two, and can pack or unpack
 * any range, so that a message of any size streams through frames of a fixed size.
 */
package org.mpj.internal.datatype;
