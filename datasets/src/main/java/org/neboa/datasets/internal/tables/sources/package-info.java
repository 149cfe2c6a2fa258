/** Opens a file, a pipe or a folder of parts as rows, in the format that its first bytes show. */
@NullMarked
package org.neboa.datasets.internal.tables.sources;

import org.jspecify.annotations.NullMarked;
