/**
 * Runs collectives. A communicator's {@code CollectiveContext} numbers each {@code CollectiveCall} and finds its schedule, and a
 * {@code ScheduleExecutor} plays that schedule with sends and receives. The other classes find ranks that disagree on a call.
 */
package org.mpj.internal.coll;
