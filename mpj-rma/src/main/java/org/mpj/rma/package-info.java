/** One-sided communication: memory that other ranks read and write with no call by its owner. */
package org.mpj.rma;
