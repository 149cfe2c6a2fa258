/** Classification by one model for each class. */
@NullMarked
package org.neboa.domain.internal.frameworks.perclass;

import org.jspecify.annotations.NullMarked;
