/** Models that are given as a density and a draw, and nothing else. */
@NullMarked
package org.neboa.domain.internal.frameworks.density;

import org.jspecify.annotations.NullMarked;
