title: Old Faithful
description: >
  The length of 272 eruptions, in minutes, from Härdle (1991) and Azzalini and Bowman (1990).
  A histogram depends on its origin; moving it removes that, and a smooth kernel removes the steps.
data:
  - name: Eruptions
    source: tables/faithful.csv
    ignore: waiting
    folds: 10
  - name: Eruptions and waiting times
    source: tables/faithful.csv
    folds: 10
models:
  - name: Histogram, h = 0.3
    family: histogram
    data: Eruptions
    set: {bandwidth: 0.3, origin: 1.5}
  - name: Moving histogram, h = 0.3
    family: kde
    data: Eruptions
    set: {kernel: uniform, bandwidth: 0.3}
  - name: Gaussian kernel, h = 0.3
    family: kde
    data: Eruptions
    set: {bandwidth: 0.3}
  - name: Gaussian kernel, h = 1
    family: kde
    data: Eruptions
    set: {bandwidth: 1}
  - name: Two Gaussians
    family: gmm
    set: {components: 2}
