title: Binarized MNIST, the best single ordering
description: >
  One NADE in raster order, with an exact likelihood. Beside its hidden layer, a small network that all
  positions share reads the last three lines of the image.
data:
  - {name: MNIST, source: mnist}
models:
  - name: NADE with a window
    family: nade
    set: {activation: relu, window: 87, window-hidden: 64, dropout: 0.1, epochs: 12, learning-rate: 0.003, l1: 0.00001}
