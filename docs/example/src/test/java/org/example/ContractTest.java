package org.example;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.Family;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.domain.testing.BitTables;
import org.neboa.domain.testing.ContractSuite;
import org.neboa.domain.testing.NumberTables;
import org.neboa.domain.testing.SequenceContractSuite;

class ContractTest {
  private static final Neboa ND4J = open("nd4j");
  private static final Neboa TENSORFLOW = open("tensorflow");
  private static final Table BITS = BitTables.chain(100, 5, 0.8, 1);
  private static final Settings BRIEF = Settings.of("epochs", 3).with("learning-rate", 0.1);

  @TempDir static Path folder;

  @AfterAll
  static void close() {
    ND4J.close();
    TENSORFLOW.close();
  }

  @TestFactory
  Stream<DynamicTest> lowRank() {
    return checks(new LowRank(), BITS, BRIEF.with("rank", 2).with("order", "random"));
  }

  @TestFactory
  Stream<DynamicTest> localRbm() {
    return checks(new LocalRbm(), BITS, BRIEF.with("hidden", 4).with("burn-in", 30));
  }

  @TestFactory
  Stream<DynamicTest> chainCrf() {
    return checks(new ChainCrf(), BITS, BRIEF);
  }

  @TestFactory
  Stream<DynamicTest> realMade() {
    return checks(
        new RealMade(),
        NumberTables.clusters(100, 1),
        BRIEF.with("hidden", 4).with("components", 2));
  }

  @TestFactory
  Stream<DynamicTest> elman() {
    return new SequenceContractSuite(
            new Elman(),
            BRIEF.with("hidden", 4).with("window", 4),
            SequenceContractSuite.bits(80, 1),
            List.of(ND4J.engine(), TENSORFLOW.engine()),
            ContractTest::throughAFile)
        .checks();
  }

  private static Stream<DynamicTest> checks(Family family, Table data, Settings settings) {
    return new ContractSuite(
            family,
            settings,
            data,
            List.of(ND4J.engine(), TENSORFLOW.engine()),
            ContractTest::throughAFile)
        .checks();
  }

  private static Snapshot throughAFile(Snapshot snapshot) {
    Path file = folder.resolve("model.neboa");
    ND4J.restore(snapshot).save(file);
    return ND4J.load(file).model().snapshot();
  }

  private static Neboa open(String backend) {
    return Neboa.open(
        Configuration.defaults().with("backend", backend).with("precision", "float64"));
  }
}
