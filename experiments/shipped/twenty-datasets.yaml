title: Seven of the Twenty Datasets
description: >
  The hidden Chow-Liu tree with its default settings. The published figures are those of ID-SPN
  (Rooshenas and Lowd 2014).
data: [nltcs, plants, baudio, jester, bnetflix, accidents, dna-twenty]
models:
  - name: Latent tree
    family: latent-tree
    published: {nltcs: -6.02, plants: -12.54, baudio: -39.79, jester: -52.86, bnetflix: -56.36, accidents: -26.98, dna-twenty: -81.21}
    source: ID-SPN
