"""Distances drawn in a plane."""

import numpy as np


def plane_coordinates(distances: np.ndarray) -> np.ndarray:
    """Classical multidimensional scaling: two coordinates for each of three or more points."""
    centring = np.eye(len(distances)) - 1 / len(distances)
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    return vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 0))


def turned_toward(points: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Centred points, rotated or mirrored to lie nearest their targets. Distances are kept."""
    left, _, right = np.linalg.svd(points.T @ (targets - targets.mean(axis=0)))
    return points @ left @ right
