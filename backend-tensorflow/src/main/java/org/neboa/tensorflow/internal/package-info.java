/** The tensor port on TensorFlow Java. */
@NullMarked
package org.neboa.tensorflow.internal;

import org.jspecify.annotations.NullMarked;
