/**
 * neboa as stages of a Spark ML pipeline: {@link org.neboa.spark.NeboaEstimator} fits across the
 * executors, and {@link org.neboa.spark.NeboaModel} transforms and samples. Needs Apache Spark 4.
 */
@NullMarked
package org.neboa.spark;

import org.jspecify.annotations.NullMarked;
