/** Runs schedules on the engine. Callers hold the progress lock. */
package org.mpj.internal.coll;
