/** Entropy and divergence. */
@NullMarked
package org.neboa.domain.internal.inference.information;

import org.jspecify.annotations.NullMarked;
