/** Which hosts a job has, from a hostfile, the command line or a scheduler, and which ranks go to each. */
package org.mpj.runtime.hosts;
