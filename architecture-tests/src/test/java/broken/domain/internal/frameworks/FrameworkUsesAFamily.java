package broken.domain.internal.frameworks;

import broken.domain.BaseFamily;
import broken.domain.internal.families.one.SomeModel;

/** Part of a project whose layers import upwards and sideways. */
public record FrameworkUsesAFamily(SomeModel model, BaseFamily base) {}
