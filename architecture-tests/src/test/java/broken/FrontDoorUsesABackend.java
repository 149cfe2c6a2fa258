package broken;

/** Breaks an architecture rule on purpose. */
public record FrontDoorUsesABackend(broken.nd4j.Nd4jUsesTensorFlow forbidden) {}
