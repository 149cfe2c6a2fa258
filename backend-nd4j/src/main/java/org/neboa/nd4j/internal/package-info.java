/** The tensor port on ND4J. */
@NullMarked
package org.neboa.nd4j.internal;

import org.jspecify.annotations.NullMarked;
