/** Small forests that give one variable's distribution, given others. */
@NullMarked
package org.neboa.domain.internal.frameworks.forests;

import org.jspecify.annotations.NullMarked;
