title: Three tables of real numbers
description: >
  The protocol of Uria et al. (2014, 2016). The wines are from Cortez et al. (2009) and parkinsons
  from Tsanas and Little (2009), through the UCI repository. A quarter of the wines have an exact
  twin, so no normal may be narrower than a hundredth of its column's deviation.
data:
  - {name: red wine, source: tables/winequality-red.csv, ignore: quality, folds: 10, standardise: true}
  - {name: white wine, source: tables/winequality-white.csv, ignore: quality, folds: 10, standardise: true}
  - name: parkinsons
    source: tables/parkinsons_updrs.data
    ignore: ["subject#", age, sex, Jitter(%), "Jitter:RAP", Shimmer, "Shimmer:APQ3"]
    folds: 10
    standardise: true
  - name: red wine without twins
    source: tables/winequality-red.csv
    ignore: quality
    deduplicate: true
    folds: 10
    standardise: true
models:
  - name: One Gaussian
    family: gmm
    set: {components: 1}
    published: {red wine: -13.18, white wine: -13.20, parkinsons: -10.85}
  - name: Gaussian mixture
    family: gmm
    set: {min-scale: 0.01, criterion: bic}
    published: {red wine: -10.19, white wine: -10.73, parkinsons: -1.99}
    source: factor analysers
  # Each table's neural settings were chosen on one split of it into training and validation rows.
  - name: RNADE
    family: rnade
    data: [red wine, red wine without twins]
    set: {holdout: 0.111, hidden: 100, components: 16, epochs: 100, weight-decay: 1, averaging: 0.2}
    published: {red wine: -9.36}
  - name: RNADE
    family: rnade
    data: white wine
    set: {holdout: 0.111, hidden: 100, epochs: 200, weight-decay: 0.6, averaging: 0.1}
    published: -10.23
  - name: RNADE
    family: rnade
    data: parkinsons
    set: {holdout: 0.111, hidden: 100, components: 20, epochs: 100, weight-decay: 0.1, averaging: 0.2, clip-norm: 10}
    published: -0.90
  - name: EoNADE, 16 orderings
    family: deep-nade
    data: [red wine, red wine without twins]
    set: {holdout: 0.111, orderings: 16}
    published: {red wine: -8.76}
    source: 3 layers
  - name: EoNADE, 16 orderings
    family: deep-nade
    data: white wine
    set: {holdout: 0.111, orderings: 16, layers: 3, components: 16, epochs: 400, learning-rate: 0.003, weight-decay: 0.03, averaging: 0.1}
    published: -9.67
    source: 3 layers
  - name: EoNADE, 16 orderings
    family: deep-nade
    data: parkinsons
    set: {holdout: 0.111, orderings: 16, layers: 3, components: 4, epochs: 500, learning-rate: 0.003, weight-decay: 0.03, clip-norm: 10}
    published: -1.13
    source: 3 layers
