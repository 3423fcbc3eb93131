"""The phoneme CNN, its training and its evaluation."""
