/** The control protocol between a rank and the agent that started it. It never carries the program's messages. */
package org.mpj.runtime.control;
