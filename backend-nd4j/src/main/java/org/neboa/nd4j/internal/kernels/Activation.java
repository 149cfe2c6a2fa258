package org.neboa.nd4j.internal.kernels;

/** What a hidden unit does to its input. */
enum Activation {
  SIGMOID,
  RELU
}
