/** What parallel files and checkpoints both do to be right on NFS. */
package org.mpj.internal.nfs;
