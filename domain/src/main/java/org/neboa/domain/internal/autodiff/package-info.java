/** The chain rule for each primitive, which reverse-mode differentiation is made of. */
@NullMarked
package org.neboa.domain.internal.autodiff;

import org.jspecify.annotations.NullMarked;
