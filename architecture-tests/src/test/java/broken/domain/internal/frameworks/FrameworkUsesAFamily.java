package broken.domain.internal.frameworks;

import broken.domain.BaseFamily;
import broken.domain.internal.families.one.SomeModel;

public record FrameworkUsesAFamily(SomeModel model, BaseFamily base) {}
