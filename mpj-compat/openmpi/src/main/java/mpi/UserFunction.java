package mpi;

import java.nio.ByteBuffer;

/** The arithmetic of an {@link Op}: {@code inOut = in op inOut}. A program overrides one of the two methods. */
public abstract class UserFunction {
    /** On arrays of the datatype's elements. */
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) throws MPIException {
        throw new MPIException(MPI.ERR_OP, getClass().getName() + " overrides neither form of call");
    }

    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) throws MPIException {
        Object result = Memory.toArray(inOut, datatype.element);
        call(Memory.toArray(in, datatype.element), result, count, datatype);
        Memory.fromArray(result, inOut);
    }
}
