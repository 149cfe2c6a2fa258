package org.neboa.internal.fitting;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.FileLayout;
import org.neboa.api.InputException;
import org.neboa.api.Notation;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Spelling;
import org.neboa.api.Table;
import org.neboa.api.TimeFormat;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.people.Templates;
import org.neboa.domain.internal.conditioning.Region;
import org.neboa.domain.internal.privacy.Budget;
import org.neboa.domain.internal.privacy.PrivateFamily;
import org.neboa.domain.internal.privacy.Vault;
import org.neboa.internal.verbs.Conditions;

/**
 * Sets up a fit under differential privacy. The rows go to a {@link Vault}, and the family gets
 * only that and what is public. So that nothing else of the rows reaches the model, its schema and
 * provenance are built here from nothing.
 */
final class PrivateFit {
  static final String FAMILY = "private-net";

  private static final int USUAL_ROWS_PER_SUBJECT = 3;

  private PrivateFit() {}

  static PrivateFamily.Fitted run(
      PrivateFamily family, Settings asked, FitRequest request, Table rows, Progress progress) {
    refuseOtherRoles(request, rows.schema());
    Settings settings = asked.validated(family.settings());
    if (settings.isAuto(PrivateFamily.EPSILON)) {
      throw new InputException(
          family.name() + " needs its privacy budget, as in 'fit --epsilon 1'");
    }
    boolean bySubject = request.subject.isPresent();
    requireSubject(request.subject, rows, !settings.isAuto(PrivateFamily.ROWS_PER_SUBJECT));
    settings =
        settings.suggest(PrivateFamily.ROWS_PER_SUBJECT, bySubject ? USUAL_ROWS_PER_SUBJECT : 1);
    PrivateFamily.Known known = known(rows.schema(), request);
    double epsilon = settings.get(PrivateFamily.EPSILON);
    double delta = settings.get(PrivateFamily.DELTA);
    OptionalInt most =
        bySubject
            ? OptionalInt.of(settings.get(PrivateFamily.ROWS_PER_SUBJECT))
            : OptionalInt.empty();
    progress.note(
        "Fitting %s at epsilon %s and delta %s for each %s."
            .formatted(
                family.name(),
                Messages.number(epsilon),
                Messages.significant(delta),
                request
                    .subject
                    .map(
                        name ->
                            Messages.quoted(name)
                                + ", who gives up to "
                                + Messages.count(most.getAsInt(), "row"))
                    .orElse("row")));
    progress.note("Taken as public: the header, and these types. " + types(known.columns()));
    return family.fit(
        settings,
        known,
        new Vault(rows, most, Budget.of(epsilon, delta), new SecureRandom()::nextLong),
        progress);
  }

  private static void refuseOtherRoles(FitRequest request, Schema schema) {
    if (request.start.isPresent()
        || request.validation.isPresent()
        || request.resume
        || request.elsewhere.isPresent()) {
      throw new InputException(
          "a private fit reads its rows once and on one machine, so it takes none of --from, --valid and --resume");
    }
    if (request.label.isPresent()
        || request.weights.isPresent()
        || request.structure.isPresent()
        || schema.isSequential()
        || !schema.layout().inputs().isEmpty()) {
      throw new InputException(
          "a private fit takes none of --label, --weights, --structure, --input and --sequence; 'predict' gives any column");
    }
  }

  /** A promise for each row would mislead where a person has several. */
  private static void requireSubject(Optional<String> named, Table rows, boolean hasLimit) {
    List<String> found = rows.schema().layout().subject();
    if (named.isPresent()
        && (!found.equals(List.of(named.get())) || rows.fingerprints().subjects().isEmpty())) {
      throw new InputException(
          "the rows were not read with the subject " + Messages.quoted(named.get()));
    }
    Set<Double> seen = new HashSet<>();
    if (named.isEmpty()
        && IntStream.range(0, rows.rows())
            .anyMatch(r -> !seen.add(rows.fingerprints().subject(r)))) {
      throw new InputException(
          "values of %s repeat, so a person may have several rows, and a guarantee for each row would mislead; name the person's column with --subject"
              .formatted(Messages.listed(found.stream().map(Messages::quoted).toList())));
    }
    if (named.isEmpty() && hasLimit) {
      throw new InputException("rows-per-subject needs --subject");
    }
  }

  private static PrivateFamily.Known known(Schema read, FitRequest request) {
    FileLayout file = read.layout();
    Map<String, Spelling> units = new HashMap<>(file.spellings());
    units.replaceAll(
        (name, own) -> new Spelling(own.prefix(), own.suffix(), 0, OptionalInt.empty(), ""));
    List<Unmodelled> withheld =
        file.unmodelled().stream()
            .map(
                own ->
                    new Unmodelled(
                        own.name(), own.reason(), own.standIn().map(Templates::ofKindAlone)))
            .toList();
    FileLayout layout =
        new FileLayout(
            file.threshold(),
            read.fileNames(),
            withheld,
            request.subject.stream().toList(),
            List.of(),
            List.of(),
            units,
            true);
    Schema columns =
        new Schema(
            read.columns().stream().map(PrivateFit::typeAlone).toList(), read.named(), layout);
    Map<Integer, List<String>> labels = new HashMap<>();
    Map<Integer, List<Double>> bounds = new HashMap<>();
    request.labels.forEach((name, own) -> labels.put(declared(columns, name, true), own));
    request.bounds.forEach(
        (name, own) -> {
          int index = declared(columns, name, false);
          String column = columns.names().get(index);
          Region region =
              Conditions.parse(
                  List.of(column + ">=" + own.get(0), column + "<=" + own.get(1)), columns);
          if (region.isEmpty()) {
            throw new InputException(
                "the bounds of " + Messages.quoted(name) + " are in the wrong order");
          }
          Region.Range range = Objects.requireNonNull(region.ranges().get(index)).get(0);
          bounds.put(index, List.of(range.low(), range.high()));
        });
    return new PrivateFamily.Known(columns, labels, bounds);
  }

  /** A column without its labels, or anything else that its cells have shown. */
  private static Column typeAlone(Column own) {
    if (!own.isNumeric()) {
      return Column.categorical(own.name(), List.of("label"));
    }
    Optional<TimeFormat> time =
        own.notation()
            .time()
            .map(
                read ->
                    new TimeFormat(
                        read.pattern(), read.tick(), read.offset(), TimeFormat.USUAL_FIRST_YEAR));
    return new Column(own.name(), Column.Type.REAL, List.of(), new Notation(time, false));
  }

  private static int declared(Schema columns, String name, boolean hasLabels) {
    int index = columns.indexOf(name);
    if (columns.columns().get(index).hasStates() != hasLabels) {
      throw new InputException(
          "the column %s holds %s, so it takes no %s"
              .formatted(
                  Messages.quoted(name),
                  hasLabels ? "numbers" : "labels",
                  hasLabels ? "labels" : "bounds"));
    }
    return index;
  }

  private static String types(Schema schema) {
    Map<String, List<String>> byType = new TreeMap<>();
    BiConsumer<String, String> add =
        (type, name) -> byType.computeIfAbsent(type, first -> new ArrayList<>()).add(name);
    schema
        .columns()
        .forEach(
            own ->
                add.accept(
                    own.hasStates()
                        ? "Labels"
                        : own.notation().time().isPresent() ? "Times" : "Numbers",
                    own.name()));
    schema.layout().unmodelled().forEach(own -> add.accept("Not modelled", own.name()));
    return byType.entrySet().stream()
        .map(own -> own.getKey() + ": " + Messages.listed(own.getValue()) + ".")
        .collect(Collectors.joining(" "));
  }
}
