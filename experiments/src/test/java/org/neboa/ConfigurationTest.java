package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.InputException;
import org.neboa.api.tensor.Device;
import org.neboa.internal.config.Backends;

class ConfigurationTest {
  @TempDir Path folder;

  @Test
  void theEnvironmentBeatsTheFile() throws IOException {
    Path file =
        write(
            "\ufeff# mine\r\n"
                + "backend: tensorflow\r\n"
                + "seed: 5\r\n"
                + "data: sets\r\n"
                + "set:\r\n"
                + "  hidden: 7\r\n"
                + "  order: [b, a]\r\n");
    Configuration configuration =
        Configuration.fromEnvironment(
            Map.of("NEBOA_CONFIG", file.toString(), "NEBOA_SEED", "6", "NEBOA_BACKEND", ""));

    assertThat(configuration.backend()).hasValue("tensorflow");
    assertThat(configuration.seed()).isEqualTo(6);
    assertThat(configuration.data()).hasValue(folder.resolve("sets"));
    assertThat(configuration.settings()).hasToString("hidden=7 order=b,a");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "backedn: nd4j | did you mean 'backend'?",
        "backend: tensorflw | did you mean 'tensorflow'?",
        "precision: int64 | Known: float32, float64",
        "seed: 1.5 | whole number",
        "backend=nd4j | line 1: the file must hold lines such as",
        "set: hidden=3 | 'set' must hold lines",
        "seed: [1 | not valid YAML",
        "{seed: 1, seed: 2} | 'seed' is given twice"
      })
  void aBadFileIsNamedWithItsFault(String text, String message) throws IOException {
    Path file = write(text);
    assertThatThrownBy(() -> Configuration.defaults().withFile(file))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith(file + ": ")
        .hasMessageContaining(message);
  }

  @Test
  void anEmptyFileChangesNothing() throws IOException {
    assertThat(Configuration.defaults().withFile(write("")).backend()).isEmpty();
  }

  @Test
  void theGpuImpliesTensorFlow() {
    assertThat(Backends.choose(Optional.empty(), Optional.empty()).name()).isEqualTo("nd4j");
    assertThat(Backends.choose(Optional.empty(), Optional.of(Device.GPU)).name())
        .isEqualTo("tensorflow");
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("neboa.yaml"), text);
  }
}
