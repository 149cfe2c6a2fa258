package broken.nd4j;

/** Breaks an architecture rule on purpose. */
public record Nd4jUsesTensorFlow(org.tensorflow.Graph forbidden) {}
