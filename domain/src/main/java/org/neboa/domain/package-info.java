/**
 * The types for adding a model family: differentiation, randomness, training and factorizations.
 */
@NullMarked
package org.neboa.domain;

import org.jspecify.annotations.NullMarked;
