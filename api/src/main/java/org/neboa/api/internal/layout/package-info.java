/** How a file lays out and spells a table, as against what its cells mean. */
@NullMarked
package org.neboa.api.internal.layout;

import org.jspecify.annotations.NullMarked;
