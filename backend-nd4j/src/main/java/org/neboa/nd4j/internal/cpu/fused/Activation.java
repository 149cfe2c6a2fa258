package org.neboa.nd4j.internal.cpu.fused;

/** The activation function of NADE's hidden units. */
enum Activation {
  SIGMOID,
  RELU
}
