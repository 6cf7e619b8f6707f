/**
 * Jobs that survive dead ranks: {@link org.mpj.resilience.TaskPool} for independent tasks, and {@link org.mpj.resilience.Resilient} for
 * ranks that work in step.
 */
package org.mpj.resilience;
