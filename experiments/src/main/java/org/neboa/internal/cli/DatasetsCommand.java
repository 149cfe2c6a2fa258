package org.neboa.internal.cli;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.neboa.Neboa;
import org.neboa.datasets.internal.catalogue.Catalogue;
import org.neboa.datasets.internal.catalogue.Dataset;
import picocli.CommandLine.Command;

@Command(
    name = "datasets",
    description = "List the benchmarks that --data knows by name.",
    footer =
        "%nThey are downloaded at first use, unless NEBOA_DATA names a folder that holds them. Example:%n  neboa datasets")
final class DatasetsCommand extends Subcommand {
  @Override
  void run(Neboa neboa) {
    Catalogue catalogue = DataSource.catalogue(neboa, terminal());
    List<List<String>> lines = new ArrayList<>();
    lines.add(List.of("name", "columns", "train/valid/test", "files", "credit"));
    for (Dataset dataset : catalogue.datasets()) {
      String rows = Joiner.on("/").join(Lists.transform(dataset.splits(), Dataset.Split::rows));
      String files = availability(dataset, catalogue, neboa.configuration().data().isPresent());
      String columns = Integer.toString(dataset.columns());
      lines.add(List.of(dataset.name(), columns, rows, files, dataset.credit()));
    }
    terminal().printColumns(lines);
  }

  private static String availability(Dataset dataset, Catalogue catalogue, boolean fromFolder) {
    List<Dataset.Split> absent = new ArrayList<>(dataset.splits());
    absent.removeIf(split -> catalogue.isPresent(dataset, split));
    if (absent.isEmpty()) {
      return "present";
    }
    Stream<Dataset.Split> stuck = absent.stream().filter(split -> fromFolder || split.localOnly());
    String names = String.join(",", stuck.map(Dataset.Split::name).toList());
    return names.isEmpty() ? "to download" : (fromFolder ? "missing: " : "local-only: ") + names;
  }
}
