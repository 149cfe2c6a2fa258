/** A Bayesian network whose conditionals are small forests. */
@NullMarked
package org.neboa.domain.internal.families.forest;

import org.jspecify.annotations.NullMarked;
