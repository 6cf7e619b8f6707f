/** What topologies and parallel files, which are built on the API, need beyond it. */
package org.mpj.internal.bridge;
