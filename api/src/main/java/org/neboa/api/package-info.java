/** Tables, models, settings and results: the types that users and model families share. */
@NullMarked
package org.neboa.api;

import org.jspecify.annotations.NullMarked;
