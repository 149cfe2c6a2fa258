/** A Markov field of binned columns, fitted under differential privacy. */
@NullMarked
package org.neboa.domain.internal.families.privatenet;

import org.jspecify.annotations.NullMarked;
