package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.network.Directed;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.datasets.internal.networks.NetworkFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "convert",
    description = "Write a network as BIF, XMLBIF, UAI or Graphviz DOT.",
    footer =
        "%nWith --given, the evidence is also written, to FILE.evid. Example:%n  neboa convert learned.neboa --out learned.dot")
final class ConvertCommand extends ModelCommand {
  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "A name that ends in .bif, .bifxml, .xml, .uai or .dot.")
  private Path out;

  @Mixin private EvidenceOptions given;

  @Override
  void run(FittedModel model, Neboa neboa) {
    if (NetworkFiles.isDot(out) && given.isEmpty() && model.model() instanceof Directed graph) {
      output(out);
      neboa.writeGraph(graph, out);
      progress().note("Saved " + out + ".");
      return;
    }
    Network network = given.weigh(model.network());
    Map<String, String> evidence = given.addTo(Query.of(Query.Task.PR), network).evidence();
    output(out);
    neboa.write(network, out);
    if (network.directed() && out.toString().toLowerCase(Locale.ROOT).endsWith(".uai")) {
      note(
          "pyAgrum and pgmpy misread the tables of a Bayesian network in this format; for them, write .bifxml.");
    }
    if (!evidence.isEmpty()) {
      NetworkFiles.writeEvidence(evidence, network, Path.of(out + ".evid"));
    }
    progress().note("Saved " + out + (evidence.isEmpty() ? "." : " and " + out + ".evid."));
  }
}
