package org.neboa.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.NeboaException;

class PeerTest {
  private static final double[] OURS = {-100, 50};

  @Test
  void anAnswerWithinTheToleranceGivesItsRatesAndItsDifference() throws IOException {
    Peer.Result result = Peer.checked(reply("[-100, 50.5]"), OURS, 0.01);

    assertThat(result.difference()).isEqualTo(0.005);
    assertThat(result.rates().get("scoring")).isEqualTo(new Rate(2, 1, 4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[-100, 52]", "[-100]", "[-100, 50, 0]", "[-100, null]"})
  void anyOtherAnswerFailsTheBenchmark(String answer) {
    assertThatThrownBy(() -> Peer.checked(reply(answer), OURS, 0.01))
        .isInstanceOf(NeboaException.class)
        .hasMessageContaining("did not do the same work");
  }

  private static JsonNode reply(String answer) throws IOException {
    return new ObjectMapper()
        .readTree("{\"rates\": {\"scoring\": [4, 1, 2]}, \"answer\": " + answer + "}");
  }
}
