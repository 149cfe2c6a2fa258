/** The primitives on ND4J, whose natives load when the first one is compiled. */
@NullMarked
package org.neboa.nd4j.internal.nd4j;

import org.jspecify.annotations.NullMarked;
