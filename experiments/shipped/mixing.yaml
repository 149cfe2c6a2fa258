title: Poor mixing
description: >
  An RBM is sampled by Gibbs chains, which stay near one digit for many sweeps. NADE draws every row
  afresh. Both are trained briefly here; the MNIST comparison has their full figures.
data:
  - {name: MNIST, source: mnist, held-out-rows: 2000}
models:
  - name: RBM
    family: rbm
    set: {epochs: 10, chains: 20, ais-levels: 3000}
  - name: NADE
    family: nade
    set: {epochs: 3}
studies:
  - study: two-modes
    couplings: [1, 1.5, 2]
    sweeps: 2000
