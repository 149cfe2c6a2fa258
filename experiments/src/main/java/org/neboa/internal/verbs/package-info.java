/**
 * What can be asked of a fitted model. Each verb has its options and its result's columns here, for
 * the library, the commands, the service and Spark alike.
 */
@NullMarked
package org.neboa.internal.verbs;

import org.jspecify.annotations.NullMarked;
