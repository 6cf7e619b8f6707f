package org.mpj.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import mpi.Datatype;
import mpi.MPI;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whether an exception is checked decides whether a program that imports it compiles. */
class ExceptionsTest {
    @ParameterizedTest
    @CsvSource({
        "mpjbuf.BufferException, java.lang.Exception",
        "mpjbuf.BufferOverflowException, mpjbuf.BufferException",
        "mpjbuf.BufferUnderflowException, mpjbuf.BufferException",
        "mpjbuf.DynamicBufferException, mpjbuf.BufferException",
        "mpjbuf.IllegalArgumentException, mpjbuf.BufferException",
        "mpjbuf.SectionSizeMismatchException, mpjbuf.BufferException",
        "mpjbuf.TypeMismatchException, mpjbuf.BufferException",
        "mpjbuf.WrongStateException, mpjbuf.BufferException",
        "mpjdev.MPJDevException, xdev.XDevException",
        "mpjdev.MPJException, java.lang.RuntimeException",
        "runtime.common.MPJRuntimeException, java.lang.RuntimeException",
        "xdev.XDevException, java.lang.RuntimeException"
    })
    void eachHasTheSuperclassThatItHasInMpjExpress(Class<?> exception, Class<?> superclass) {
        assertThat(exception).isPublic().hasSuperclass(superclass);
    }

    @Test
    void aProgramMayCatchAFailedCallAsADevicesException() {
        assertThatThrownBy(() -> Datatype.Contiguous(-1, MPI.INT)).isInstanceOf(mpjdev.MPJDevException.class);
    }
}
