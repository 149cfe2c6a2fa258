/** Tables as text and as pictures. */
@NullMarked
package org.neboa.datasets.internal.tables;

import org.jspecify.annotations.NullMarked;
