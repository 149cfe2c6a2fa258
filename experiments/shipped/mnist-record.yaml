title: Binarized MNIST, the best single ordering
description: >
  Two models in raster order, with exact likelihoods. In one, a small network that all positions share reads
  the last three lines of the image, beside NADE's hidden layer. The other is convolutional.
data:
  - {name: MNIST, source: mnist}
models:
  - name: NADE with a window
    family: nade
    set: {activation: relu, window: 87, window-hidden: 64, dropout: 0.1, epochs: 12, learning-rate: 0.003, l1: 0.00001}
  - name: Convolutional NADE
    family: conv-nade
    set: {channels: 32, layers: 6, radius: 3, batch: 16, learning-rate: 0.008, epochs: 12}
    published: -81.30
    source: PixelCNN
