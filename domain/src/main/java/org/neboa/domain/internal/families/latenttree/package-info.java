/** The hidden Chow-Liu tree. */
@NullMarked
package org.neboa.domain.internal.families.latenttree;

import org.jspecify.annotations.NullMarked;
