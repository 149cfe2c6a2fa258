package org.neboa.datasets.internal.tables.workbook;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SummaryRowsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SUM(D2:D9)                  | true",
        "SUM($D$11:$D$40)            | true",
        "SUBTOTAL(9, D2:D9)          | true",
        "SUBTOTAL(109,Orders[price]) | true",
        "SUM(A10:C10)                | false",
        "SUM(C$2:C10)                | false",
        "C10/SUM(C2:C40)             | false",
        "SUM(D2:D9)+C10              | false",
        "MAX(Orders[price])          | false"
      })
  void onlyAFormulaOverItsOwnColumnMakesRowTenATotal(String formula, boolean isTotal) {
    assertThat(SummaryRows.summarisesColumn(formula, "D", 10)).isEqualTo(isTotal);
  }
}
