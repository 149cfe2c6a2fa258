/** Training, scoring and sampling for models that are given by an energy. */
@NullMarked
package org.neboa.domain.internal.frameworks.energy;

import org.jspecify.annotations.NullMarked;
