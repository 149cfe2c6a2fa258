/** The data and models of an experiment file, checked and read. */
@NullMarked
package org.neboa.internal.run.plan;

import org.jspecify.annotations.NullMarked;
