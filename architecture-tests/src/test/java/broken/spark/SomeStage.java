package broken.spark;

/** Stands for a class that needs Spark. */
public class SomeStage {}
