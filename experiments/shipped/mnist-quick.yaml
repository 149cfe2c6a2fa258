title: Binarized MNIST, with short training
description: >
  Every binary family on the fixed binarization of Salakhutdinov and Murray (2008). Training is cut
  short, which costs the RBM and the orderless models most, and the latter are smaller than the published
  ones. Every fifth validation and test row is used.
data:
  - {name: MNIST, source: mnist, held-out-rows: 2000}
models:
  - name: Mixture of 10
    family: bernoulli-mixture
    precision: float32
    set: {components: 10, restarts: 1}
    published: -168.95
    source: Larochelle and Murray 2011
  - name: Mixture of 500
    family: bernoulli-mixture
    precision: float32
    set: {components: 500, smoothing: 0.05, tolerance: 0.0005}
    published: -137.64
    source: Larochelle and Murray 2011
  - name: LARC
    family: larc
    set: {batch: 500, epochs: 20, learning-rate: 0.02, weight-decay: 0, l1: 0.000045, l2: 0.00001, schedule: quadratic}
    published: -97.45
    source: Larochelle and Murray 2011
  - name: RBM
    family: rbm
    set: {epochs: 20, chains: 20}
    published: -86.54
    source: de Prada Corral 2022
  - name: NADE
    family: nade
    set: {epochs: 12}
    published: -88.60
    source: de Prada Corral 2022
  - name: MADE
    family: made
    set: {batch: 250, epochs: 12}
    published: -88.40
    source: Germain et al. 2015
  - name: EoNADE, 4 orderings
    family: deep-nade
    set: {hidden: 300, epochs: 40, learning-rate: 0.003, orderings: 4}
    published: -85.10
    source: Uria et al. 2014, with 128
  - name: NADE-2
    family: nade-k
    set: {k: 2, hidden: 200, batch: 250, epochs: 20}
    published: -89.43
    source: Raiko et al. 2014, with k = 5
