/** Discrete Markov and Bayesian networks, and the questions that can be put to them. */
@NullMarked
package org.neboa.api.network;

import org.jspecify.annotations.NullMarked;
