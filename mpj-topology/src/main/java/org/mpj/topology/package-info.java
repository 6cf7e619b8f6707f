/** Ranks arranged as a grid or a graph, and collectives among neighbours. */
package org.mpj.topology;
