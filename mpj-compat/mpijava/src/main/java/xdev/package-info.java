/** Only the exceptions of MPJ Express's package of this name, which programs import at an IDE's offer. */
package xdev;
