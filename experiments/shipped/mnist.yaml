title: Binarized MNIST
description: >
  Every binary family on the fixed binarization of Salakhutdinov and Murray (2008), with all of its
  rows. The RBM's filters are its first 100.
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
    published: -86.54
    source: de Prada Corral 2022
  - name: NADE
    family: nade
    published: -88.60
    source: de Prada Corral 2022
  - name: MADE
    family: made
    set: {batch: 250, epochs: 15}
    published: -88.40
    source: Germain et al. 2015
  - name: EoNADE, 16 orderings
    family: deep-nade
    set: {orderings: 16}
    published: -85.10
    source: Uria et al. 2014, with 128
  - name: NADE-5
    family: nade-k
    set: {batch: 250, epochs: 12}
    published: -89.43
    source: Raiko et al. 2014
