/** Classification by one model for each class. */
@NullMarked
package org.neboa.domain.internal.classes;

import org.jspecify.annotations.NullMarked;
