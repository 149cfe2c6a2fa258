/** What built-in families and the facade agree on, beyond the public interfaces. */
@NullMarked
package org.neboa.api.internal.families;

import org.jspecify.annotations.NullMarked;
