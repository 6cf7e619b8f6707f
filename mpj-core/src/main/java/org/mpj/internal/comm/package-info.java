/**
 * What stands behind the public types: a rank, its communicators and its requests. This package checks arguments, takes
 * the progress lock, and starts the operations of the layers below. Its methods are called without that lock, unless they
 * say otherwise.
 */
package org.mpj.internal.comm;
