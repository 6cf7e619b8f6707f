/** Looks at a rank from outside, for deadlock reports and strict mode. It ends no wait, and starts no operation. */
package org.mpj.internal.inspect;
