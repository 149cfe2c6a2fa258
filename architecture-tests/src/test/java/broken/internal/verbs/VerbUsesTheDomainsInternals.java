package broken.internal.verbs;

record VerbUsesTheDomainsInternals(
    broken.domain.internal.families.one.SomeModel model,
    broken.internal.report.SomeReport report) {}
