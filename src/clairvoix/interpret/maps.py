"""Neurons laid out in a plane, near to those that respond to the phones as they do."""

import numpy as np

_BINS = 20
_COMPONENTS, _ITERATIONS = 30, 600


def representation_vectors(scaled: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """A row per neuron: for each class heard, the share of its frames in each of 20 bins.

    `scaled` is frames by neurons. What passes 1 goes in the last bin.
    """
    neurons, histograms = scaled.shape[1], []
    for number in np.unique(classes):
        bins = (scaled[classes == number] * _BINS).clip(0, _BINS - 1).astype(int)
        counts = np.bincount((bins + _BINS * np.arange(neurons)).ravel(), minlength=neurons * _BINS)
        histograms.append(counts.reshape(neurons, _BINS) / len(bins))
    return np.hstack(histograms)


def embed_neurons(vectors: np.ndarray, seed: int) -> np.ndarray:
    """Two t-SNE coordinates for each vector."""
    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    components = PCA(min(_COMPONENTS, *vectors.shape), random_state=seed).fit_transform(vectors)
    tsne = TSNE(perplexity=20, max_iter=_ITERATIONS, angle=0.8, random_state=seed)
    return tsne.fit_transform(components)
