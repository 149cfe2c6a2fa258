/** Network files: BIF, XMLBIF, UAI and Graphviz DOT. */
@NullMarked
package org.neboa.datasets.internal.networks;

import org.jspecify.annotations.NullMarked;
