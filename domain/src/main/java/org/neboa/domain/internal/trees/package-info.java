/** Decision trees over binned features, learned from histograms, and their boosted sums. */
@NullMarked
package org.neboa.domain.internal.trees;

import org.jspecify.annotations.NullMarked;
