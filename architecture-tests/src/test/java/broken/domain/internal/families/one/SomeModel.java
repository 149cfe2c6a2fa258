package broken.domain.internal.families.one;

/** Part of a project whose storeys import upwards and sideways. */
public class SomeModel {}
