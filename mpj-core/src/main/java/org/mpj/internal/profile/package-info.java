/**
 * Counts and times a program's calls and regions, for {@code --profile} and {@code --trace}. The launcher's Java agent puts
 * {@code ThreadProfile.enter} and {@code exit} round each call, and the launcher makes the table.
 */
package org.mpj.internal.profile;
