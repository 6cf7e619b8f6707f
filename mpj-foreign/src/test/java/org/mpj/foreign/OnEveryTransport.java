package org.mpj.foreign;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.mpj.testing.MpjTest;

/** Runs a test on two ranks: in memory, over shared memory where there is some, and over TCP. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@MpjTest(transport = {"memory", "auto", "tcp"})
@interface OnEveryTransport {}
