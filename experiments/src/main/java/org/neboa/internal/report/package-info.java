/** Results as text, JSON, charts and HTML pages. */
@NullMarked
package org.neboa.internal.report;

import org.jspecify.annotations.NullMarked;
