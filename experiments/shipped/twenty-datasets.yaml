title: Seven of the Twenty Datasets
description: >
  Five families, and the mixture of all their fits with weights from the validation rows. The latent tree is
  shown beside ID-SPN (Rooshenas and Lowd 2014), and the mixture beside the best published figures that we found.
data: [nltcs, plants, baudio, jester, bnetflix, accidents, dna-twenty]
models:
  - name: Latent tree
    family: latent-tree
    published: {nltcs: -6.02, plants: -12.54, baudio: -39.79, jester: -52.86, bnetflix: -56.36, accidents: -26.98, dna-twenty: -81.21}
    source: ID-SPN
  - {name: NADE, family: nade, set: {order: random}, seeds: [0, 1, 2, 3]}
  - {name: MADE, family: made}
  - {name: EoNADE, family: deep-nade, set: {orderings: 8}}
  - {name: Bernoulli mixture, family: bernoulli-mixture}
  - name: Mixture of them all
    family: model-mixture
    published: {nltcs: -5.97, plants: -11.99, baudio: -39.02, jester: -51.29, bnetflix: -55.31, accidents: -26.55, dna-twenty: -79.66}
    source: the best that we found
