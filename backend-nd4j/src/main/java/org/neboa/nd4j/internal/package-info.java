/**
 * The default backend. Imports go one way: from here to {@code nd4j}, {@code cpu} and {@code plan}.
 */
@NullMarked
package org.neboa.nd4j.internal;

import org.jspecify.annotations.NullMarked;
