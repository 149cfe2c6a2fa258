package broken.internal.charts;

record ChartUsesTheDomainsInternals(
    broken.domain.internal.families.one.SomeModel model,
    broken.internal.report.SomeReport report) {}
