/** Models made of other models: a mixture of them, or one for each class. */
@NullMarked
package org.neboa.domain.internal.frameworks.mixing;

import org.jspecify.annotations.NullMarked;
