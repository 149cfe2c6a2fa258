package broken;

/** Would not load without Spark. */
record FrontDoorUsesSpark(broken.spark.SomeStage stage) {}
