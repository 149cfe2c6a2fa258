/** The default backend. Imports go one way: from here to {@code cpu}, and on to {@code plan}. */
@NullMarked
package org.neboa.nd4j.internal;

import org.jspecify.annotations.NullMarked;
