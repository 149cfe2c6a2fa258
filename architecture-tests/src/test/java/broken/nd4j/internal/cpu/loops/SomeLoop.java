package broken.nd4j.internal.cpu.loops;

/** Lies above the plan. */
public class SomeLoop {}
