/**
 * Inference in discrete networks; start at {@code Inference}. Elimination, exact or bounded, runs
 * on the heap. Chains, mean field and loopy propagation run on tensors.
 */
@NullMarked
package org.neboa.domain.internal.inference.networks;

import org.jspecify.annotations.NullMarked;
