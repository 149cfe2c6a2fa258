package broken;

/** Breaks an architecture rule on purpose. */
public record FrontDoorUsesPicocli(picocli.CommandLine forbidden) {}
