/** The benchmark data sets, and their download. */
@NullMarked
package org.neboa.datasets.internal.catalogue;

import org.jspecify.annotations.NullMarked;
