/** What runs on Spark's driver and executors, behind {@link org.neboa.spark}. */
@NullMarked
package org.neboa.internal.spark;

import org.jspecify.annotations.NullMarked;
