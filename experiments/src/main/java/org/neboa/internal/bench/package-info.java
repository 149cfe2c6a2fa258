/** Times neboa beside a peer. */
@NullMarked
package org.neboa.internal.bench;

import org.jspecify.annotations.NullMarked;
