/** The HTTP service: one model's answers as JSON, behind limits and a token. */
@NullMarked
package org.neboa.internal.serve;

import org.jspecify.annotations.NullMarked;
