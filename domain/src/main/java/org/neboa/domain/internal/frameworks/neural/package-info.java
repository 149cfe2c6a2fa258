/** What the autoregressive and the orderless framework have in common. */
@NullMarked
package org.neboa.domain.internal.frameworks.neural;

import org.jspecify.annotations.NullMarked;
