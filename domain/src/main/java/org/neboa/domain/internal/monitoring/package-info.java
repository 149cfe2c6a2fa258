/**
 * What a fit remembers of ordinary rows, and the tests of later rows against it: anomalies and
 * drift.
 */
@NullMarked
package org.neboa.domain.internal.monitoring;

import org.jspecify.annotations.NullMarked;
