package broken.tensorflow;

/** Breaks an architecture rule on purpose. */
public record TensorFlowUsesGuice(com.google.inject.Injector forbidden) {}
