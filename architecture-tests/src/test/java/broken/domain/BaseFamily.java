package broken.domain;

/** Part of a project whose layers import upwards and sideways. */
public class BaseFamily {}
