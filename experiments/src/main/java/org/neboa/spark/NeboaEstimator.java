package org.neboa.spark;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.param.StringArrayParam;
import org.apache.spark.ml.util.DefaultParamsReadable;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import org.neboa.api.InputException;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.internal.config.FormatKeys;
import org.neboa.internal.spark.DataFrameFit;

/**
 * Fits a density to a DataFrame's rows, as a stage of a Spark ML pipeline. Bad input is an {@link
 * InputException}.
 *
 * <pre>{@code
 * NeboaModel model = new NeboaEstimator().setFamily("gmm").setSettings("components=8").fit(rows);
 * model.transform(rows).orderBy("log_density").show();
 * }</pre>
 */
public final class NeboaEstimator extends org.apache.spark.ml.Estimator<NeboaModel>
    implements NeboaParams<NeboaEstimator>, DefaultParamsWritable {
  private static final long serialVersionUID = 1;

  private final String uid;

  public NeboaEstimator() {
    this("neboa_" + UUID.randomUUID().toString().substring(24));
  }

  /** For Spark, when it copies or loads the stage. */
  public NeboaEstimator(String uid) {
    this.uid = uid;
    StageParams.setDefaults(this);
    setDefault(family(), Setting.AUTO);
    setDefault(trainers(), 4);
    Stream.of(settings(), inputCols(), types()).forEach(list -> setDefault(list, new String[0]));
  }

  public static MLReader<NeboaEstimator> read() {
    return new DefaultParamsReadable<NeboaEstimator>() {}.read();
  }

  public static NeboaEstimator load(String path) {
    return read().load(path);
  }

  public Param<String> family() {
    return new Param<>(this, "family", "the model family; auto chooses as 'neboa fit' does");
  }

  public StringArrayParam settings() {
    return new StringArrayParam(this, "settings", "the family's settings, each as NAME=VALUE");
  }

  public StringArrayParam inputCols() {
    return new StringArrayParam(this, "inputCols", "the columns to fit; by default, all");
  }

  public StringArrayParam types() {
    return new StringArrayParam(
        this, "types", "columns' types, each as NAME=TYPE, in place of inferred ones");
  }

  public Param<String> subjectCol() {
    String doc =
        "the column whose rows with one value are one person's; by default, a personal one";
    return new Param<>(this, "subjectCol", doc);
  }

  public IntParam maxDriverRows() {
    String doc =
        "a DataFrame with more rows is fitted across the executors; by default a million, or fewer if they are wide";
    return new IntParam(this, "maxDriverRows", doc, ParamValidators.gtEq(100));
  }

  public IntParam trainers() {
    String doc = "how many tasks train a network at once, to average their weights";
    return new IntParam(this, "trainers", doc, ParamValidators.inRange(1, 1000));
  }

  public NeboaEstimator setFamily(String name) {
    return (NeboaEstimator) set(family(), name);
  }

  public NeboaEstimator setSettings(String... settings) {
    return (NeboaEstimator) set(settings(), settings);
  }

  public NeboaEstimator setInputCols(String... names) {
    return (NeboaEstimator) set(inputCols(), names);
  }

  public NeboaEstimator setTypes(String... types) {
    return (NeboaEstimator) set(types(), types);
  }

  public NeboaEstimator setSubjectCol(String name) {
    return (NeboaEstimator) set(subjectCol(), name);
  }

  public NeboaEstimator setMaxDriverRows(int rows) {
    return (NeboaEstimator) set(maxDriverRows(), rows);
  }

  public NeboaEstimator setTrainers(int count) {
    return (NeboaEstimator) set(trainers(), count);
  }

  @Override
  public String uid() {
    return uid;
  }

  @Override
  public NeboaModel fit(Dataset<?> dataset) {
    // A column that could not be added is refused before the fit, not after it.
    transformSchema(dataset.schema());
    Dataset<Row> rows = dataset.toDF();
    String[] chosen = getOrDefault(inputCols());
    if (chosen.length > 0) {
      Stream<String> quoted = Stream.of(chosen).map(name -> "`" + name.replace("`", "``") + "`");
      rows = rows.select(quoted.map(functions::col).toArray(org.apache.spark.sql.Column[]::new));
    }
    TableFormat format = TableFormat.DETECTED;
    format = isSet(subjectCol()) ? format.withSubject(getOrDefault(subjectCol())) : format;
    for (Map.Entry<String, String> type : pairs(types(), "NAME=TYPE").entrySet()) {
      format = FormatKeys.withType(format, type.getKey(), type.getValue());
    }
    DataFrameFit fit =
        new DataFrameFit(
            Optional.of(getOrDefault(family())).filter(name -> !name.equals(Setting.AUTO)),
            Settings.of(pairs(settings(), "NAME=VALUE")),
            format,
            StageParams.seed(this),
            isSet(maxDriverRows())
                ? OptionalLong.of((Integer) getOrDefault(maxDriverRows()))
                : OptionalLong.empty(),
            (Integer) getOrDefault(trainers()));
    return copyValues(new NeboaModel(uid, fit.run(rows)).setParent(this), ParamMap.empty());
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return StageParams.transformation(this).schema(schema, Optional.empty());
  }

  @Override
  public NeboaEstimator copy(ParamMap extra) {
    return defaultCopy(extra);
  }

  private Map<String, String> pairs(StringArrayParam param, String form) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String text : getOrDefault(param)) {
      int sign = text.indexOf('=');
      if (sign < 1) {
        String rule = "each of the " + param.name() + " is " + form;
        throw new InputException(rule + ", but " + Messages.quoted(text) + " is not");
      }
      pairs.put(text.substring(0, sign).strip(), text.substring(sign + 1).strip());
    }
    return pairs;
  }
}
