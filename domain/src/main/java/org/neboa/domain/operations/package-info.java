/** Work that applies to the models of every family, for the library's front door. */
@NullMarked
package org.neboa.domain.operations;

import org.jspecify.annotations.NullMarked;
