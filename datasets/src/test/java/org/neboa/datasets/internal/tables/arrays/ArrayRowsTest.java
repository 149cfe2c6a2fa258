package org.neboa.datasets.internal.tables.arrays;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.tables.TableReader;

class ArrayRowsTest {
  private static final byte[] IDX = {
    0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 2, 0, (byte) 255, (byte) 128, 7
  };

  @Test
  void numpyArraysOfAnyOrderAndPlainType() {
    assertThat(
            read(
                npy(
                    "<f8",
                    "False",
                    "2, 2",
                    ByteBuffer.allocate(32)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putDouble(1.234)
                        .putDouble(NaN)
                        .putDouble(-1e-7)
                        .putDouble(4)
                        .array())))
        .isEqualTo(Table.of(new double[][] {{1.234, NaN}, {-1e-7, 4}}));
    assertThat(read(npy(">i2", "True", "2, 3", new byte[] {0, 1, 0, 4, 0, 2, 0, 5, 0, 3, -1, -6})))
        .isEqualTo(Table.of(new double[][] {{1, 2, 3}, {4, 5, -6}}));
    assertThat(read(npy("|b1", "False", "2,", new byte[] {1, 0})))
        .isEqualTo(Table.of(new double[][] {{1}, {0}}));
  }

  @Test
  void idxImagesAreFlattenedAndCanBeBinarized() {
    assertThat(read(IDX)).isEqualTo(Table.of(new double[][] {{0, 255}, {128, 7}}));
    assertThat(
            new TableReader(TableFormat.DETECTED.withThreshold(128), note -> {})
                .read(new ByteArrayInputStream(IDX), "images")
                .toArray()
                .toDoubles())
        .containsExactly(0, 1, 1, 0);
  }

  @Test
  void otherArraysAreRefusedAtOnce() {
    assertThatThrownBy(() -> read(npy("|O", "False", "2,", new byte[0])))
        .hasMessageContaining("astype(float)");
    assertThatThrownBy(() -> read(npy("<f8", "False", "99999999999, 99999999999", new byte[0])))
        .hasMessageContaining("limit");
    assertThatThrownBy(() -> read(Arrays.copyOf(IDX, IDX.length - 1)))
        .hasMessageContaining("cut off");
  }

  @Test
  void aHeaderPastTheCellLimitIsRefusedBeforeAnyValueIsRead() {
    byte[] idx = {0, 0, 8, 2, 64, 0, 0, 0, 0, 0, 0, 2};
    for (byte[] header : List.of(idx, npy("|u1", "False", "1000000001, 2", new byte[0]))) {
      assertThatThrownBy(() -> read(header)).hasMessageContaining("limit of 2000000000 cells");
    }
  }

  @Test
  void aDamagedArrayGivesATableOrACleanRefusal() {
    Random random = new Random(1);
    for (byte[] whole : List.of(IDX, npy("<i1", "True", "2, 1, 2", new byte[] {1, 2, 3, 4}))) {
      for (int trial = 0; trial < 1000; trial++) {
        byte[] damaged =
            Arrays.copyOf(
                whole, whole.length - (trial % 4 == 0 ? random.nextInt(whole.length) : 0));
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(256);
        assertThat(catchThrowable(() -> read(damaged)))
            .matches(thrown -> thrown == null || thrown instanceof InputException);
      }
    }
  }

  private static byte[] npy(String type, String columnMajor, String shape, byte[] values) {
    String header =
        "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n"
            .formatted(type, columnMajor, shape);
    return ("\u0093NUMPY\1\0"
            + (char) header.length()
            + "\0"
            + header
            + new String(values, StandardCharsets.ISO_8859_1))
        .getBytes(StandardCharsets.ISO_8859_1);
  }

  private static Table read(byte[] bytes) {
    return new TableReader(TableFormat.DETECTED, note -> {})
        .read(new ByteArrayInputStream(bytes), "array");
  }
}
