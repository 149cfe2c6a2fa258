/**
 * How each column becomes the network's variables, and each variable's distribution given the
 * network's outputs.
 */
@NullMarked
package org.neboa.domain.internal.frameworks.tabular.columns;

import org.jspecify.annotations.NullMarked;
