"""The names of a model folder's files, and the folder of the shipped model."""

from pathlib import Path

ENGLISH = Path(__file__).parent / "models" / "english"

CARD = "model.json"
LANGUAGE = "language.yaml"
LEXICON = "lexicon.txt"
ALIGNER = "aligner.safetensors"
VALIDATOR = "validator.json"
CLASSIFIER = "classifier.safetensors"
REFERENCE = "reference.safetensors"
DETECTORS = "detectors.json"
HEALTHY = "healthy.json"
PREDICTOR = "predictor.safetensors"
STRUCTURE = "structure.safetensors"
