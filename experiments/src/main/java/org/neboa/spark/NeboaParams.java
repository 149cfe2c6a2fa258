package org.neboa.spark;

import java.util.List;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.param.StringArrayParam;

/**
 * What {@link NeboaModel#transform} does. Set on an estimator, these pass to its model. A column is
 * added unless its name is empty. By default that leaves {@code log_density} and, if there is a
 * target, {@code prediction}.
 *
 * @param <T> the stage itself
 */
public interface NeboaParams<T extends NeboaParams<T>> extends Params {
  default Param<String> scoreCol() {
    return new Param<>(this, "scoreCol", "the column for each row's log-density, in nats");
  }

  default Param<String> kindCol() {
    return new Param<>(this, "kindCol", "the column for each score's kind, such as exact");
  }

  default Param<String> anomalyCol() {
    return new Param<>(
        this,
        "anomalyCol",
        "the column for each row's anomaly: its score, p_value, flagged, and the column to blame with the value expected");
  }

  default DoubleParam falseAlarmRate() {
    return share("falseAlarmRate", "the share of ordinary rows that are flagged");
  }

  default Param<String> targetCol() {
    return new Param<>(this, "targetCol", "the model's column to predict from the others");
  }

  default Param<String> predictionCol() {
    return new Param<>(
        this, "predictionCol", "the column for the target's likeliest label, or its mean");
  }

  default Param<String> uncertaintyCol() {
    return new Param<>(
        this,
        "uncertaintyCol",
        "the column for the labels' probabilities, or a number's low and high, with their kind");
  }

  default DoubleParam interval() {
    return share("interval", "the probability between low and high");
  }

  default Param<String> fill() {
    return new Param<>(
        this,
        "fill",
        "how to fill blank cells in place: none, best or draw",
        ParamValidators.inArray(List.of("none", "best", "draw")));
  }

  default StringArrayParam fillCols() {
    return new StringArrayParam(this, "fillCols", "the columns to fill; by default, all");
  }

  default LongParam seed() {
    return new LongParam(this, "seed", "the seed of the fit, and of every random draw");
  }

  private DoubleParam share(String name, String doc) {
    return new DoubleParam(this, name, doc, ParamValidators.inRange(0, 1, false, false));
  }

  /** Sets any parameter, and returns this stage. */
  @SuppressWarnings("unchecked")
  private <V> T with(Param<V> param, V value) {
    return (T) set(param, value);
  }

  default T setScoreCol(String name) {
    return with(scoreCol(), name);
  }

  default T setKindCol(String name) {
    return with(kindCol(), name);
  }

  default T setAnomalyCol(String name) {
    return with(anomalyCol(), name);
  }

  default T setFalseAlarmRate(double share) {
    return with(falseAlarmRate(), share);
  }

  default T setTargetCol(String name) {
    return with(targetCol(), name);
  }

  default T setPredictionCol(String name) {
    return with(predictionCol(), name);
  }

  default T setUncertaintyCol(String name) {
    return with(uncertaintyCol(), name);
  }

  default T setInterval(double probability) {
    return with(interval(), probability);
  }

  default T setFill(String how) {
    return with(fill(), how);
  }

  default T setFillCols(String... names) {
    return with(fillCols(), names);
  }

  default T setSeed(long seed) {
    return with(seed(), seed);
  }
}
