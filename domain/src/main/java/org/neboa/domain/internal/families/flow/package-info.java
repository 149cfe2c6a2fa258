/** The autoregressive spline flow. */
@NullMarked
package org.neboa.domain.internal.families.flow;

import org.jspecify.annotations.NullMarked;
