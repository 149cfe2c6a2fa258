package org.neboa.spark;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.ml.param.Param;
import org.neboa.api.InputException;
import org.neboa.internal.spark.Transformation;
import org.neboa.internal.spark.Transformation.Answer;

/** The defaults and the meaning of {@link NeboaParams}, for both stages. */
final class StageParams {
  private StageParams() {}

  static void setDefaults(NeboaParams<?> stage) {
    columns(stage).values().forEach(column -> stage.setDefault(column, ""));
    stage.setDefault(stage.scoreCol(), "log_density");
    stage.setDefault(stage.predictionCol(), "prediction");
    stage.setDefault(stage.targetCol(), "");
    stage.setDefault(stage.falseAlarmRate(), 0.01);
    stage.setDefault(stage.interval(), 0.9);
    stage.setDefault(stage.fill(), "none");
    stage.setDefault(stage.fillCols(), new String[0]);
    stage.setDefault(stage.seed(), 0L);
  }

  static long seed(NeboaParams<?> stage) {
    return (Long) stage.getOrDefault(stage.seed());
  }

  static Transformation transformation(NeboaParams<?> stage) {
    Map<Answer, String> names = new LinkedHashMap<>();
    columns(stage).forEach((answer, column) -> names.put(answer, stage.getOrDefault(column)));
    names.values().removeIf(String::isEmpty);
    String target = stage.getOrDefault(stage.targetCol());
    if (target.isEmpty()) {
      if (names.containsKey(Answer.UNCERTAINTY)) {
        throw new InputException("uncertaintyCol needs a targetCol to predict");
      }
      names.remove(Answer.PREDICTION);
    }
    return new Transformation(
        names,
        stage.getOrDefault(stage.fill()),
        List.of(stage.getOrDefault(stage.fillCols())),
        target,
        (Double) stage.getOrDefault(stage.falseAlarmRate()),
        (Double) stage.getOrDefault(stage.interval()),
        seed(stage));
  }

  private static Map<Answer, Param<String>> columns(NeboaParams<?> stage) {
    return new EnumMap<>(
        Map.of(
            Answer.SCORE, stage.scoreCol(),
            Answer.KIND, stage.kindCol(),
            Answer.ANOMALY, stage.anomalyCol(),
            Answer.PREDICTION, stage.predictionCol(),
            Answer.UNCERTAINTY, stage.uncertaintyCol()));
  }
}
