/**
 * Parquet. Apache's library encodes the pages. Its own file reader and writer need Hadoop, so these
 * take their place.
 */
@NullMarked
package org.neboa.datasets.internal.tables.parquet;

import org.jspecify.annotations.NullMarked;
