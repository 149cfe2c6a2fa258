/** Training, scoring and sampling for models that predict columns in one fixed order. */
@NullMarked
package org.neboa.domain.internal.frameworks.autoregressive;

import org.jspecify.annotations.NullMarked;
