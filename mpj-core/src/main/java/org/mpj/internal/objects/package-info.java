/** Messages and collectives on whole objects, which travel as bytes. */
package org.mpj.internal.objects;
