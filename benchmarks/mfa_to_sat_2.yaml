# Montreal Forced Aligner 3.3's default training, as far as its second speaker-adapted model.
training:
  - monophone: {subset: 10000, boost_silence: 1.25}
  - triphone: {subset: 20000, boost_silence: 1.25, num_leaves: 2000, max_gaussians: 10000}
  - lda: {subset: 20000, num_leaves: 2500, max_gaussians: 15000}
  - sat: {subset: 20000, num_leaves: 2500, max_gaussians: 15000}
  - sat: {subset: 50000, num_leaves: 4200, max_gaussians: 40000}
