package org.neboa;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.FileFaults;

/** The text of a YAML configuration file: its keys, and the model settings under {@code set}. */
record ConfigFile(Map<String, String> keys, Map<String, String> settings) {
  private static final String SET = "set";

  static ConfigFile read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      JsonNode root =
          YAMLMapper.builder()
              .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
              .build()
              .readTree(in);
      Map<String, String> keys = texts(root, "lines such as 'backend: tensorflow'");
      keys.remove(SET);
      return new ConfigFile(
          keys, texts(root.path(SET), "indented lines such as 'hidden: 100' under 'set:'"));
    } catch (InputException fault) {
      throw fault.at(file);
    } catch (JacksonException malformed) {
      String line =
          malformed.getLocation() == null
              ? ""
              : "line " + malformed.getLocation().getLineNr() + ": ";
      throw new InputException(
          file
              + ": "
              + line
              + "not valid YAML: "
              + malformed.getOriginalMessage().lines().findFirst().orElse(""),
          malformed);
    } catch (IOException failure) {
      throw FileFaults.unreadable(file, failure);
    }
  }

  private static Map<String, String> texts(JsonNode mapping, String expected) {
    if (!mapping.isObject() && !mapping.isMissingNode() && !mapping.isNull()) {
      throw new InputException("expected " + expected);
    }
    Map<String, String> texts = new LinkedHashMap<>();
    mapping.forEachEntry(
        (key, value) ->
            texts.put(
                key,
                value.isArray()
                    ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining(","))
                    : value.asText()));
    return texts;
  }
}
