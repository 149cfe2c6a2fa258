package org.neboa.api;

/** A model whose density is exactly the product of its conditionals, taken in one order. */
public interface Autoregressive extends Explainer {
  /** The column at each position. */
  int[] order();
}
