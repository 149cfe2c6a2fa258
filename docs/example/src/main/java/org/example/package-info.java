/** Families that neboa does not have. */
@NullMarked
package org.example;

import org.jspecify.annotations.NullMarked;
