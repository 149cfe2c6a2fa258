package broken.datasets;

/** Breaks an architecture rule on purpose. */
public record DatasetsUsesDomain(broken.domain.DomainUsesNd4j forbidden) {}
