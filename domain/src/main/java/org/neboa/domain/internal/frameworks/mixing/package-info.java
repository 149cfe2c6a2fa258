/** A mixture of whole models, of any families. */
@NullMarked
package org.neboa.domain.internal.frameworks.mixing;

import org.jspecify.annotations.NullMarked;
