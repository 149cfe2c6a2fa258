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
  - name: RNADE
    family: rnade
    set: {holdout: 0.111}
    published: {red wine: -9.36, white wine: -10.23, parkinsons: -0.90}
  - name: EoNADE, 16 orderings
    family: deep-nade
    set: {holdout: 0.111, orderings: 16}
    published: {red wine: -8.76, white wine: -9.67, parkinsons: -1.13}
    source: 3 layers
