package mpi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record in a byte buffer. A subclass adds its fields, and reads and writes them through its {@link Data}. */
public abstract class Struct {
    private record Field(Datatype type, int offset, int length) {}

    private final List<Field> fields = new ArrayList<>();
    private int end;
    private @Nullable Datatype type;
    private int extent;

    protected abstract Data newData();

    /** No field can be added after this. */
    final Datatype type() {
        if (type == null) {
            type = Datatype.struct(
                    fields.stream().mapToInt(Field::length).toArray(),
                    fields.stream().mapToInt(Field::offset).toArray(),
                    fields.stream().map(Field::type).toList());
            extent = Math.toIntExact(type.layout().extentBytes());
        }
        return type;
    }

    private int extent() {
        type();
        return extent;
    }

    public final Datatype getType() throws MPIException {
        return type();
    }

    public final int getExtent() throws MPIException {
        return extent();
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private <T extends Data> T at(ByteBuffer buffer, int offset) {
        Data data = newData();
        data.buffer = buffer;
        data.start = offset;
        return (T) data;
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    public final <T extends Data> T getData(ByteBuffer buffer) throws MPIException {
        return at(buffer, 0);
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    public final <T extends Data> T getData(ByteBuffer buffer, int index) throws MPIException {
        return at(buffer, index * extent());
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    public final <T extends Data> T getData(byte[] array) throws MPIException {
        return getData(array, 0);
    }

    @SuppressWarnings("TypeParameterUnusedInFormals")
    public final <T extends Data> T getData(byte[] array, int index) throws MPIException {
        return getData(MPI.slice(array, 0), index);
    }

    /** Leaves a gap before the next field. Fields are not aligned otherwise. */
    public final Struct setOffset(int offset) {
        if (offset < end || type != null) {
            throw new IllegalArgumentException(
                    "the next field cannot start at " + offset + ": there is one before, or the struct is in use");
        }
        end = offset;
        return this;
    }

    /** Each of these methods returns the field's offset. */
    private int add(Datatype fieldType, int length) {
        if (type != null) {
            throw new IllegalStateException("the struct is in use, and takes no more fields");
        }
        int offset = end;
        fields.add(new Field(fieldType.clone(), offset, length));
        end += Math.toIntExact(length * fieldType.layout().extentBytes());
        return offset;
    }

    public final int addByte() {
        return addByte(1);
    }

    public final int addByte(int length) {
        return add(MPI.BYTE, length);
    }

    public final int addChar() {
        return addChar(1);
    }

    public final int addChar(int length) {
        return add(MPI.CHAR, length);
    }

    public final int addShort() {
        return addShort(1);
    }

    public final int addShort(int length) {
        return add(MPI.SHORT, length);
    }

    public final int addInt() {
        return addInt(1);
    }

    public final int addInt(int length) {
        return add(MPI.INT, length);
    }

    public final int addLong() {
        return addLong(1);
    }

    public final int addLong(int length) {
        return add(MPI.LONG, length);
    }

    public final int addFloat() {
        return addFloat(1);
    }

    public final int addFloat(int length) {
        return add(MPI.FLOAT, length);
    }

    public final int addDouble() {
        return addDouble(1);
    }

    public final int addDouble(int length) {
        return add(MPI.DOUBLE, length);
    }

    public final int addStruct(Struct struct) throws MPIException {
        return addStruct(struct, 1);
    }

    public final int addStruct(Struct struct, int length) throws MPIException {
        return add(struct.type(), length);
    }

    public final int addData(Datatype fieldType) throws MPIException {
        return add(fieldType, 1);
    }

    public final int addData(Datatype fieldType, int length) throws MPIException {
        return add(fieldType, length);
    }

    /** One record, in place. A field is named by its offset, and an item of it by an index. */
    @SuppressWarnings({"ClassCanBeStatic", "NullAway.Init"}) // programs' subclasses are compiled against an inner class
    public abstract class Data {
        private ByteBuffer buffer;
        private int start;

        /** The buffer from this record on. */
        public final ByteBuffer getBuffer() {
            return MPI.slice(buffer, start);
        }

        protected final byte getByte(int field) {
            return getByte(field, 0);
        }

        protected final byte getByte(int field, int index) {
            return buffer.get(start + field + index);
        }

        protected final void putByte(int field, byte value) {
            putByte(field, 0, value);
        }

        protected final void putByte(int field, int index, byte value) {
            buffer.put(start + field + index, value);
        }

        protected final char getChar(int field) {
            return getChar(field, 0);
        }

        protected final char getChar(int field, int index) {
            return buffer.getChar(start + field + index * Character.BYTES);
        }

        protected final void putChar(int field, char value) {
            putChar(field, 0, value);
        }

        protected final void putChar(int field, int index, char value) {
            buffer.putChar(start + field + index * Character.BYTES, value);
        }

        protected final short getShort(int field) {
            return getShort(field, 0);
        }

        protected final short getShort(int field, int index) {
            return buffer.getShort(start + field + index * Short.BYTES);
        }

        protected final void putShort(int field, short value) {
            putShort(field, 0, value);
        }

        protected final void putShort(int field, int index, short value) {
            buffer.putShort(start + field + index * Short.BYTES, value);
        }

        protected final int getInt(int field) {
            return getInt(field, 0);
        }

        protected final int getInt(int field, int index) {
            return buffer.getInt(start + field + index * Integer.BYTES);
        }

        protected final void putInt(int field, int value) {
            putInt(field, 0, value);
        }

        protected final void putInt(int field, int index, int value) {
            buffer.putInt(start + field + index * Integer.BYTES, value);
        }

        protected final long getLong(int field) {
            return getLong(field, 0);
        }

        protected final long getLong(int field, int index) {
            return buffer.getLong(start + field + index * Long.BYTES);
        }

        protected final void putLong(int field, long value) {
            putLong(field, 0, value);
        }

        protected final void putLong(int field, int index, long value) {
            buffer.putLong(start + field + index * Long.BYTES, value);
        }

        protected final float getFloat(int field) {
            return getFloat(field, 0);
        }

        protected final float getFloat(int field, int index) {
            return buffer.getFloat(start + field + index * Float.BYTES);
        }

        protected final void putFloat(int field, float value) {
            putFloat(field, 0, value);
        }

        protected final void putFloat(int field, int index, float value) {
            buffer.putFloat(start + field + index * Float.BYTES, value);
        }

        protected final double getDouble(int field) {
            return getDouble(field, 0);
        }

        protected final double getDouble(int field, int index) {
            return buffer.getDouble(start + field + index * Double.BYTES);
        }

        protected final void putDouble(int field, double value) {
            putDouble(field, 0, value);
        }

        protected final void putDouble(int field, int index, double value) {
            buffer.putDouble(start + field + index * Double.BYTES, value);
        }

        @SuppressWarnings("TypeParameterUnusedInFormals")
        protected final <S extends Struct, D extends Data> D getData(S struct, int field) {
            return getData(struct, field, 0);
        }

        @SuppressWarnings("TypeParameterUnusedInFormals")
        protected final <S extends Struct, D extends Data> D getData(S struct, int field, int index) {
            Struct inner = struct;
            return inner.at(buffer, start + field + index * inner.extent());
        }

        protected final ByteBuffer getBuffer(Datatype fieldType, int field) {
            return MPI.slice(buffer, start + field);
        }

        protected final ByteBuffer getBuffer(Datatype fieldType, int field, int index) throws MPIException {
            return MPI.slice(
                    buffer,
                    start + field + Math.toIntExact(index * fieldType.layout().extentBytes()));
        }
    }
}
