"""Log-mel features, their normalisation and their augmentation."""
