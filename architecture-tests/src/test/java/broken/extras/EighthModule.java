package broken.extras;

/** Breaks an architecture rule on purpose. */
public record EighthModule() {}
