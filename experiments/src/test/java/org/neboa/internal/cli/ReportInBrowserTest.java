package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

@EnabledIf("hasChromium")
class ReportInBrowserTest {
  private static final File DRIVER = new File("/usr/bin/chromedriver");
  private static final File BROWSER = new File("/usr/bin/chromium");
  private static final String COLUMN = "<img src=x onerror=document.title=1>";
  private static final String TITLE = "</title><b>R&D</b>";

  @TempDir static Path folder;
  private static ChromeDriver browser;

  static boolean hasChromium() {
    return DRIVER.canExecute() && BROWSER.canExecute();
  }

  @BeforeAll
  static void open() throws IOException {
    Random random = new Random(0);
    Files.write(
        folder.resolve("rows.csv"),
        Stream.concat(
                Stream.of(COLUMN + "," + "long".repeat(40) + ",z"),
                Stream.generate(
                        () ->
                            random.nextGaussian()
                                + ","
                                + random.nextGaussian()
                                + ","
                                + random.nextGaussian())
                    .limit(60))
            .toList());
    Files.writeString(
        folder.resolve("e.yaml"),
        """
        title: '%s'
        data:
          - {name: '%s', source: rows.csv, folds: 2}
        models:
          - {name: '%2$s', family: gmm, set: {components: 1}, published: -4.25}
          - {family: kde, set: {bandwidth: 9}}
        """
            .formatted(TITLE, COLUMN));
    Run.in(folder, "run ~/e.yaml --out ~/out").succeeded();
    Run.in(folder, "compare --data ~/rows.csv --models gmm,kde --report ~/compared.html")
        .succeeded();
    List<String> lines = Files.readAllLines(folder.resolve("rows.csv"));
    Files.write(folder.resolve("train.csv"), lines.subList(0, 31));
    Files.write(
        folder.resolve("held.csv"),
        Stream.concat(lines.stream().limit(1), lines.stream().skip(31)).toList());
    Run.in(
            folder,
            "quality --train ~/train.csv --held-out ~/held.csv --synthetic ~/train.csv --report ~/quality.html")
        .succeeded();
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(DRIVER).build(),
            new ChromeOptions()
                .setBinary(BROWSER)
                .addArguments(
                    "--headless",
                    "--no-sandbox",
                    "--disable-dev-shm-usage",
                    "--disable-background-networking",
                    "--host-resolver-rules=MAP * ~NOTFOUND"));
  }

  @AfterAll
  static void close() {
    browser.quit();
  }

  @Test
  void usersTextStaysTextAndTheBestModelComesFirst() {
    show("out/report.html", 1200, "screen");

    assertThat(browser.getTitle()).isEqualTo(TITLE);
    assertThat(browser.findElement(By.tagName("h1")).getText()).isEqualTo(TITLE);
    assertThat(browser.findElement(By.cssSelector("tbody tr")).getText())
        .startsWith("1. " + COLUMN)
        .contains("exact", "4.25");
    assertThat(browser.findElements(By.cssSelector("img[src=x], script"))).isEmpty();
  }

  @Test
  void theQualityPageLeadsWithItsVerdictAndKeepsColumnNamesAsText() {
    show("quality.html", 1200, "screen");
    assertThat(browser.findElement(By.tagName("section")).getText())
        .contains("30 of 30 are exact copies");
    assertThat(browser.findElements(By.cssSelector("td:first-child")))
        .extracting(WebElement::getText)
        .contains(COLUMN, COLUMN + " with z");
    assertThat(browser.findElements(By.tagName("img"))).hasSize(3 + 3);
    assertThat(browser.findElements(By.cssSelector("img[src=x], script"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "quality.html, 360, screen",
    "quality.html, 700, print",
    "out/report.html, 360, screen",
    "out/report.html, 700, print",
    "compared.html, 360, screen",
    "compared.html, 1200, screen"
  })
  void nothingOverflowsAndEveryPictureIsInThePage(String page, int width, String medium) {
    show(page, width, medium);

    assertThat((Long) browser.executeScript("return document.documentElement.scrollWidth"))
        .isLessThanOrEqualTo(width);
    assertThat(browser.findElements(By.tagName("img")))
        .isNotEmpty()
        .allSatisfy(ReportInBrowserTest::isEmbedded);
  }

  private static void isEmbedded(WebElement image) {
    assertThat(image.getDomAttribute("src")).startsWith("data:image/png");
    assertThat(Integer.parseInt(image.getDomProperty("naturalWidth"))).isPositive();
  }

  private static void show(String page, int width, String medium) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", medium));
    browser.get(folder.resolve(page).toUri().toString());
  }
}
