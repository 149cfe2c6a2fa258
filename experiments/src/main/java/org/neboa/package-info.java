/**
 * The library's entry points: start with {@link Neboa}.
 *
 * <p>Imports go one way: {@code internal.cli}, then {@code run}, {@code bench}, {@code verify} and
 * {@code demo}, then {@code report}, then {@code charts}, then this package, then {@code
 * internal.fitting} and {@code scoring}, then {@code installed} and {@code config}.
 */
@NullMarked
package org.neboa;

import org.jspecify.annotations.NullMarked;
