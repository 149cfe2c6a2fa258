title: From the RBM to NADE and its ensembles
description: >
  Mean field turns an RBM into conditionals, and one iteration of it is NADE. NADE needs an order of
  the columns; an orderless NADE serves every order, and gains by averaging over many. Training is
  brief here.
data:
  - nltcs
  - {source: ocr_letters, image-width: 8}
models:
  - name: NADE, raster order
    family: nade
    data: ocr_letters
    set: {epochs: 8}
  - name: NADE, random orders
    family: nade
    data: ocr_letters
    seeds: [1, 2, 3, 4]
    set: {epochs: 8, order: random}
  - name: EoNADE, 16 orderings
    family: deep-nade
    data: ocr_letters
    set: {hidden: 256, epochs: 60, orderings: 16}
studies:
  - study: mean-field
    data: nltcs
    hidden: 16
    iterations: [1, 2, 3, 4, 6, 8, 12, 16]
