title: Binarized MNIST
description: >
  Every binary family on the fixed binarization of Salakhutdinov and Murray (2008), with all of its
  rows and the published architectures. It takes about five and a half hours of one core, a third
  of that in scoring the orderings. The RBM's filters are its first 100.
data:
  - {name: MNIST, source: mnist}
models:
  - name: Mixture of 10
    family: bernoulli-mixture
    precision: float32
    set: {components: 10}
    published: -168.95
    source: Larochelle and Murray 2011
  - name: Mixture of 500
    family: bernoulli-mixture
    precision: float32
    set: {components: 500, smoothing: 0.05, tolerance: 0.0001}
    published: -137.64
    source: Larochelle and Murray 2011
  - name: LARC
    family: larc
    set: {batch: 500, epochs: 35, learning-rate: 0.02, weight-decay: 0, l1: 0.000045, l2: 0.00001, order: random, schedule: quadratic}
    published: -97.45
    source: Larochelle and Murray 2011
  - name: RBM
    family: rbm
    set:
      {epochs: 360, k: 5, schedule: linear, learning-rate: 0.002, averaging: 0.2, l1: 0.000025, l2: 0.00003,
       ais-levels: 30000}
    published: -86.54
    source: de Prada Corral 2022
  - name: NADE
    family: nade
    published: -88.60
    source: de Prada Corral 2022
  - name: MADE
    family: made
    set:
      {hidden: 8000, batch: 250, epochs: 10, learning-rate: 0.008, weight-decay: 0.05, l1: 0.0001, centred: true}
    published: -88.40
    source: Germain et al. 2015
  - name: EoNADE, 128 orderings
    family: deep-nade
    set:
      {orderings: 128, batch: 500, epochs: 400, patience: 400, learning-rate: 0.003, weight-decay: 0.05,
       centred: true, unobserved-floor: 0.33}
    published: -85.10
    source: Uria et al. 2014; -89.17 for single orderings
  - name: EoNADE, 4 layers, 16 orderings
    family: deep-nade
    set:
      {layers: 4, orderings: 16, batch: 500, epochs: 250, patience: 250, learning-rate: 0.0025, weight-decay: 0.2,
       centred: true, unobserved-floor: 0.33}
    published: -89.60
    source: Uria et al. 2014, for single orderings
  - name: NADE-5
    family: nade-k
    set:
      {batch: 250, epochs: 270, learning-rate: 0.003, weight-decay: 0.02, averaging: 0.05, centred: true,
       unobserved-floor: 0.33, all-passes: 0}
    published: -89.43
    source: Raiko et al. 2014
