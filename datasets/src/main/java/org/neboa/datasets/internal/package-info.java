/** Safe file output, and words for what goes wrong with files. */
@NullMarked
package org.neboa.datasets.internal;

import org.jspecify.annotations.NullMarked;
