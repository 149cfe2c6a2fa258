/** Gives each column its type, and turns its text into values. */
@NullMarked
package org.neboa.datasets.internal.tables.columns;

import org.jspecify.annotations.NullMarked;
