title: Seven binary benchmarks
description: >
  The published figures are those of Uria et al. (2016). The rows of web are not divided as theirs
  were, so its figures are only nearly comparable.
data: [adult, connect4, dna, mushrooms, nips, {source: ocr_letters, image-width: 8}, web]
models:
  - name: Chow-Liu tree
    family: bayes-net
    set: {structure: chow-liu}
    grid: {smoothing: [0.01, 0.1, 1]}
    published: {adult: -18.51, connect4: -20.57, dna: -87.72, mushrooms: -20.99, nips: -281.01, ocr_letters: -48.87, web: -33.92}
  - name: LARC
    family: larc
    grid: {learning-rate: [0.01, 0.05], weight-decay: [0.003, 0.03, 0.3]}
    published: {adult: -13.17, connect4: -12.39, dna: -83.64, mushrooms: -10.27, nips: -276.88, ocr_letters: -39.30, web: -29.35}
  # Small tables need far more decay than large ones, so each has its own grid.
  - name: NADE
    family: nade
    data: adult
    set: {activation: relu, epochs: 30, learning-rate: 0.003}
    grid: {weight-decay: [0.3, 0.7]}
    published: -13.19
  - name: NADE
    family: nade
    data: connect4
    set: {activation: relu, epochs: 20, learning-rate: 0.005}
    grid: {weight-decay: [0.05, 0.2]}
    published: -11.99
  - name: NADE
    family: nade
    data: dna
    set: {epochs: 100}
    grid: {weight-decay: [0.3, 1]}
    published: -84.81
  - name: NADE
    family: nade
    data: mushrooms
    set: {activation: relu, epochs: 100, learning-rate: 0.005}
    grid: {weight-decay: [0.1, 0.3]}
    published: -9.81
  - name: NADE
    family: nade
    data: nips
    set: {epochs: 60, learning-rate: 0.002, batch: 20}
    grid: {weight-decay: [1, 2]}
    published: -273.08
  - name: NADE
    family: nade
    data: ocr_letters
    set: {activation: relu, epochs: 15, learning-rate: 0.003}
    grid: {weight-decay: [0.05, 0.2]}
    published: -27.22
  - name: NADE
    family: nade
    data: web
    set: {activation: relu, epochs: 12, learning-rate: 0.003}
    grid: {weight-decay: [0.1, 0.3]}
    published: -28.39
