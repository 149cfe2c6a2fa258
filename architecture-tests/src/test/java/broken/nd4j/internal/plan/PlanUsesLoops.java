package broken.nd4j.internal.plan;

record PlanUsesLoops(broken.nd4j.internal.cpu.loops.SomeLoop loop) {}
