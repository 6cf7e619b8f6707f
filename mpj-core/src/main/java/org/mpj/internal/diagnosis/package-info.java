/**
 * Says why a job does not go on. Each rank gives its {@code Standing}; whoever started the job collects those, asks the
 * {@code Detector} whether they amount to a deadlock, and has the {@code Report} written.
 */
package org.mpj.internal.diagnosis;
