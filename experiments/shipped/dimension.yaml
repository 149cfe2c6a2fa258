title: Kernels against models, as columns are added
studies:
  - study: dimension
    columns: [1, 2, 4, 8, 16]
    rows: [100, 1000, 10000]
