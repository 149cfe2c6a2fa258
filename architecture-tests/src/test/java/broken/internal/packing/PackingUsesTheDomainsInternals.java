package broken.internal.packing;

record PackingUsesTheDomainsInternals(
    broken.domain.internal.families.one.SomeModel model,
    broken.internal.report.SomeReport report) {}
