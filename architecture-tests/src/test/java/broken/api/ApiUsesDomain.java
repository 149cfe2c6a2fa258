package broken.api;

/** Breaks an architecture rule on purpose. */
public record ApiUsesDomain(broken.domain.DomainUsesNd4j forbidden) {}
