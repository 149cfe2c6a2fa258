/** Turns a user's conditions and targets into questions that the domain answers. */
@NullMarked
package org.neboa.internal.questions;

import org.jspecify.annotations.NullMarked;
