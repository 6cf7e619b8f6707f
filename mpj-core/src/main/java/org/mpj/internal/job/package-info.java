/** How a rank finds its job: the seam between the core and whoever starts ranks, and the in-process starter. */
package org.mpj.internal.job;
