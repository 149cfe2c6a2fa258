package broken.domain;

/** Part of a project whose storeys import upwards and sideways. */
public class BaseFamily {}
