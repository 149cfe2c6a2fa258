package org.neboa.internal;

import org.neboa.api.Progress;

/** Shows a fit's progress under one title, without its notes. */
public record Unnoted(Progress shown, String title) implements Progress {
  @Override
  public Task begin(String ignored, long steps) {
    return shown.begin(title, steps);
  }
}
