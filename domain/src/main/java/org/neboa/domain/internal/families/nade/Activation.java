package org.neboa.domain.internal.families.nade;

import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Tensor;

/** NADE's kinds of hidden unit, with the kernels that compute each. */
enum Activation {
  SIGMOID(Kernel.NADE_SIGMOID, Kernel.NADE_SIGMOID_DRAW),
  RELU(Kernel.NADE_RELU, Kernel.NADE_RELU_DRAW);

  final Kernel logits;
  final Kernel draw;

  Activation(Kernel logits, Kernel draw) {
    this.logits = logits;
    this.draw = draw;
  }

  Tensor activate(Tensor a) {
    return this == SIGMOID ? a.sigmoid() : a.relu();
  }
}
