package org.neboa.internal.config;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.FileErrors;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A node of a YAML file, null where nothing was written, with the whole file's source and its line
 * for messages. Every value is text, so {@code no} and {@code 1e3} stay as they were typed.
 */
public record Yaml(Path file, String source, int line, String name, @Nullable Node node) {
  private static final int MOST_BYTES = 1 << 20;

  public Yaml {
    if (node instanceof ScalarNode scalar && scalar.isPlain() && scalar.getValue().isEmpty()) {
      node = null;
    }
  }

  public static Yaml read(Path file) {
    LoaderOptions limits = new LoaderOptions();
    limits.setNestingDepthLimit(20);
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new InputException(
            file + ": it passes the limit of " + MOST_BYTES + " bytes for a YAML file");
      }
      StringWriter text = new StringWriter();
      new UnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
      Node root = new org.yaml.snakeyaml.Yaml(limits).compose(new StringReader(text.toString()));
      return new Yaml(file, text.toString(), 1, "the file", root);
    } catch (MarkedYAMLException malformed) {
      String place = file + ": line " + (malformed.getProblemMark().getLine() + 1);
      throw new InputException(place + ": not valid YAML: " + malformed.getProblem(), malformed);
    } catch (YAMLException refused) {
      throw new InputException(file + ": not valid YAML: " + refused.getMessage(), refused);
    } catch (CharacterCodingException undecoded) {
      throw new InputException(file + ": it is not UTF-8 text; save it as that", undecoded);
    } catch (IOException failure) {
      throw FileErrors.unreadable(file, failure);
    }
  }

  public boolean isMapping() {
    return node instanceof MappingNode;
  }

  /** The values by key, in their order. */
  public Map<String, Yaml> entries() {
    Map<String, Yaml> entries = new LinkedHashMap<>();
    if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        Yaml key = part(entry.getKeyNode(), "a key");
        Yaml value =
            new Yaml(file, source, key.line, Messages.quoted(key.text()), entry.getValueNode());
        if (entries.put(key.text(), value) != null) {
          throw key.fault(value.name + " is given twice");
        }
      }
    } else if (node != null) {
      throw fault(name + " must hold lines such as 'key: value'");
    }
    return entries;
  }

  /** The values of the mapping under a key, or none if the key is absent. */
  public Map<String, Yaml> entries(String key) {
    return find(key).map(Yaml::entries).orElse(Map.of());
  }

  /** As {@link #allowing}, for an item that may also be a lone value, which has no keys. */
  public Yaml options(List<String> keys) {
    return isMapping() ? allowing(keys) : new Yaml(file, source, line, name, null);
  }

  /** Returns this mapping, after refusing any key that is not listed. */
  public Yaml allowing(List<String> keys) {
    for (Map.Entry<String, Yaml> entry : entries().entrySet()) {
      if (!keys.contains(entry.getKey())) {
        throw entry.getValue().fault(Messages.unknown("key", entry.getKey(), keys));
      }
    }
    return this;
  }

  public Optional<Yaml> find(String key) {
    return Optional.ofNullable(entries().get(key));
  }

  public Yaml get(String key) {
    return find(key).orElseThrow(() -> fault(name + " needs the key '" + key + "'"));
  }

  /** Refuses a mapping that lacks any of these keys. */
  public void require(String... keys) {
    List.of(keys).forEach(this::get);
  }

  /** The items of a list; anything else is a list of one. */
  public List<Yaml> items() {
    List<Yaml> items =
        node instanceof SequenceNode list
            ? list.getValue().stream().map(item -> part(item, "an item of " + name)).toList()
            : List.of(this);
    if (node == null || items.isEmpty()) {
      throw fault(name + " is empty");
    }
    return items;
  }

  /** The items under a key, or none if the key is absent. */
  public List<Yaml> items(String key) {
    return find(key).map(Yaml::items).orElse(List.of());
  }

  /** Each item, parsed, without repeats. */
  public <T> List<T> each(Function<String, T> parser) {
    return items().stream().map(item -> item.parsed(parser)).distinct().toList();
  }

  public String text() {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw fault(name + (node == null ? " has no value" : " must be one value"));
  }

  /** One value, or a list of them with commas between, as a setting takes it. */
  public String joined() {
    return String.join(",", items().stream().map(Yaml::text).toList());
  }

  public Optional<String> text(String key) {
    return find(key).map(Yaml::text);
  }

  public <T> T as(Setting<T> setting) {
    return parsed(text -> Settings.of(setting.name(), text).get(setting));
  }

  /** Parses the text. An error names this line. */
  public <T> T parsed(Function<String, T> parser) {
    String text = joined();
    return checked(() -> parser.apply(text));
  }

  /** Runs work, and adds this line to any input error that it throws. */
  public <T> T checked(Supplier<T> work) {
    try {
      return work.get();
    } catch (InputException fault) {
      throw fault.at(place());
    } catch (InvalidPathException fault) {
      throw new InputException(place() + ": " + fault.getReason(), fault);
    }
  }

  public InputException fault(String problem) {
    return new InputException(place() + ": " + problem);
  }

  private String place() {
    return file + ": line " + line;
  }

  private Yaml part(Node part, String called) {
    return new Yaml(file, source, part.getStartMark().getLine() + 1, called, part);
  }
}
