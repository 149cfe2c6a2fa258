/** Saved models. */
@NullMarked
package org.neboa.datasets.internal.models;

import org.jspecify.annotations.NullMarked;
