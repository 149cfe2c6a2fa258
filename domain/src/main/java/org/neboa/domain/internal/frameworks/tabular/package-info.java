/** What the families for real tables share: columns as variables, rules, scoring and drawing. */
@NullMarked
package org.neboa.domain.internal.frameworks.tabular;

import org.jspecify.annotations.NullMarked;
