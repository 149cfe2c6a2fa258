/** Models of a row given a state that is carried from the earlier rows of its sequence. */
@NullMarked
package org.neboa.domain.internal.frameworks.sequence;

import org.jspecify.annotations.NullMarked;
