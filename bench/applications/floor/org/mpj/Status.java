package org.mpj;

/** Declared only so that all of Apps.java compiles. */
public interface Status {
    int source();
    int tag();
    long count(Datatype<?> type);
}
