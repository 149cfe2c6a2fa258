package broken.domain;

/** Breaks an architecture rule on purpose. */
public record DomainUsesNd4j(
    org.nd4j.linalg.api.ndarray.INDArray forbidden, broken.api.ApiUsesDomain cycle) {}
