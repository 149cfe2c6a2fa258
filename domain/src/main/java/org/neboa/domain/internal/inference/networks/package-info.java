/**
 * What the two network families share: factors as tensors, approximate inference, and their model.
 */
@NullMarked
package org.neboa.domain.internal.inference.networks;

import org.jspecify.annotations.NullMarked;
