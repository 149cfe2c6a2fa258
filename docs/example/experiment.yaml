title: Two new families beside their originals
data:
  - {name: shapes, source: ../../neboa-demo/test.csv, folds: 2}
models:
  - {family: larc, set: {epochs: 30}}
  - {family: low-rank, set: {epochs: 30}, grid: {rank: [4, 16]}}
  - {family: local-rbm, set: {epochs: 30, hidden: 16, window: 40}}
