/** A known distribution of images, for trying neboa without data. */
@NullMarked
package org.neboa.internal.demo;

import org.jspecify.annotations.NullMarked;
