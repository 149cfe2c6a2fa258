/** The restricted Boltzmann machine. */
@NullMarked
package org.neboa.domain.internal.families.rbm;

import org.jspecify.annotations.NullMarked;
