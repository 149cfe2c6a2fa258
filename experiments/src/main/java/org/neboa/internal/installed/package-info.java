/** What is installed: backends, model families and neboa's own version. */
@NullMarked
package org.neboa.internal.installed;

import org.jspecify.annotations.NullMarked;
