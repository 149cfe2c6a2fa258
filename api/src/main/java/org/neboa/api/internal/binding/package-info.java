/** Binds rows to a model: matches their columns, recodes their labels and marks their cells. */
@NullMarked
package org.neboa.api.internal.binding;

import org.jspecify.annotations.NullMarked;
