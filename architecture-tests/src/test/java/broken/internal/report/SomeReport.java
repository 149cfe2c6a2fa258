package broken.internal.report;

/** Lies above the charts. */
public class SomeReport {}
