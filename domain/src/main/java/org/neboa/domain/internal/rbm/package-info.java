/** The restricted Boltzmann machine. */
@NullMarked
package org.neboa.domain.internal.rbm;

import org.jspecify.annotations.NullMarked;
