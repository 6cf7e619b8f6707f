/** The way from the public types to the internal layer, for the features that are built on both: files, topologies, other APIs. */
package org.mpj.internal.access;
