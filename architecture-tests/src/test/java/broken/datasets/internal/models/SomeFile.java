package broken.datasets.internal.models;

/** Lies above input and output. */
public class SomeFile {}
