package broken.domain.internal.families.one;

/** Part of a project whose layers import upwards and sideways. */
public class SomeModel {}
