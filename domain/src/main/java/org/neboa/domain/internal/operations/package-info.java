/** What the library asks of any model or network, without knowing its family. */
@NullMarked
package org.neboa.domain.internal.operations;

import org.jspecify.annotations.NullMarked;
