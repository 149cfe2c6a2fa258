/** What built-in families and the front door agree on, beyond the public interfaces. */
@NullMarked
package org.neboa.api.internal.families;

import org.jspecify.annotations.NullMarked;
