package broken.domain.internal.families.two;

import broken.domain.internal.families.one.SomeModel;

public record FamilyUsesAnother(SomeModel other) {}
