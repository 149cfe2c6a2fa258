/** The deep Boltzmann machine, written on public types alone. */
@NullMarked
package org.neboa.domain.internal.families.dbm;

import org.jspecify.annotations.NullMarked;
