package broken.domain.internal.families.two;

import broken.domain.internal.families.one.SomeModel;

/** Part of a project whose layers import upwards and sideways. */
public record FamilyUsesAnother(SomeModel other) {}
