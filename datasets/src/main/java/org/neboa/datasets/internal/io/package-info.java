/** What every format shares: gzip, atomic writes, checksums and the wording of errors. */
@NullMarked
package org.neboa.datasets.internal.io;

import org.jspecify.annotations.NullMarked;
