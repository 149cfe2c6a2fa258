/** What networks and the families that learn them both need of a graph. */
@NullMarked
package org.neboa.api.internal.graphs;

import org.jspecify.annotations.NullMarked;
