/** What a fit remembers of its rows, and how later rows compare with that: anomalies and drift. */
@NullMarked
package org.neboa.internal.monitoring;

import org.jspecify.annotations.NullMarked;
