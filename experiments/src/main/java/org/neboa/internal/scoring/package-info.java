/** Scoring rows with unseen labels, and ranking different models' scores fairly. */
@NullMarked
package org.neboa.internal.scoring;

import org.jspecify.annotations.NullMarked;
