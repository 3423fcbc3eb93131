# A first try in a few minutes: ./run.sh --config conf/quick.yaml. Its figures mean little.
aligner: {width: 96, flat_start_minutes: 6, flat_start_passes: 12, epochs: [8]}
validation: {training_minutes: 3}
classifier: {epochs: 1, frames_per_epoch: 40000, batch_size: 256, reference_frames: 5000}
scoring: {folds: 3, regression_steps: 100, scorer_steps: 100}
