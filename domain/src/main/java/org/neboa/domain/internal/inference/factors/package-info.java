/** The algebra of factors in log space, which every kind of elimination is built on. */
@NullMarked
package org.neboa.domain.internal.inference.factors;

import org.jspecify.annotations.NullMarked;
