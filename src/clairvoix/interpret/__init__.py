"""Neurons that detect phonetic features (NCD), and the scores built on them (ANPS)."""
