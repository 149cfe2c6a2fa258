/** Training, scoring and sampling for models that predict any column from any others. */
@NullMarked
package org.neboa.domain.internal.frameworks.orderless;

import org.jspecify.annotations.NullMarked;
