/** Finding the columns that identify people, and making up stand-ins for their cells. */
@NullMarked
package org.neboa.datasets.internal.tables.people;

import org.jspecify.annotations.NullMarked;
