/** Training on rows that lie in parts, on other machines. */
@NullMarked
package org.neboa.domain.internal.distributed;

import org.jspecify.annotations.NullMarked;
