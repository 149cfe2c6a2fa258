/** The HTML report of an experiment or a comparison. */
@NullMarked
package org.neboa.internal.report;

import org.jspecify.annotations.NullMarked;
