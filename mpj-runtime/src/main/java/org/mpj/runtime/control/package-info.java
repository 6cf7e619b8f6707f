/** How ranks, agents and launchers talk to each other. None of it carries the program's messages. */
package org.mpj.runtime.control;
