package org.neboa.api;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.neboa.api.internal.Messages;

/** Immutable settings by name, as text, the way they are typed and saved. */
public record Settings(Map<String, String> asMap) {
  private static final Settings DEFAULTS = new Settings(Map.of());

  public Settings {
    asMap = Collections.unmodifiableMap(new LinkedHashMap<>(asMap));
  }

  /** No settings, so that every default applies. */
  public static Settings defaults() {
    return DEFAULTS;
  }

  public static Settings of(String name, Object value) {
    return DEFAULTS.with(name, value);
  }

  public static Settings of(Map<String, ?> values) {
    return DEFAULTS.with(values);
  }

  public Settings with(String name, Object value) {
    return with(Map.of(name, value));
  }

  public Settings with(Map<String, ?> values) {
    Map<String, String> merged = new LinkedHashMap<>(asMap);
    values.forEach((name, value) -> merged.put(name, Setting.spell(value)));
    return new Settings(merged);
  }

  /** Gives a value to a setting that is still {@link Setting#AUTO}. */
  public Settings suggest(Setting<?> setting, Object value) {
    return isAuto(setting) ? with(setting.name(), value) : this;
  }

  public <T> T get(Setting<T> setting) {
    return setting.parse(text(setting));
  }

  public boolean isAuto(Setting<?> setting) {
    return text(setting).equals(Setting.AUTO);
  }

  /**
   * These settings and the defaults of the rest, in the declared order.
   *
   * @throws InputException if one is unknown or its text is not allowed
   */
  public Settings validated(List<Setting<?>> declared) {
    Map<String, String> complete = new LinkedHashMap<>();
    for (Setting<?> setting : declared) {
      complete.put(
          setting.name(), isAuto(setting) ? setting.defaultText() : Setting.spell(get(setting)));
    }
    for (String name : asMap.keySet()) {
      if (!complete.containsKey(name)) {
        throw new InputException(Messages.unknown("setting", name, complete.keySet()));
      }
    }
    return new Settings(complete);
  }

  private String text(Setting<?> setting) {
    return asMap.getOrDefault(setting.name(), setting.defaultText());
  }

  @Override
  public String toString() {
    return asMap.entrySet().stream().map(Object::toString).collect(Collectors.joining(" "));
  }
}
