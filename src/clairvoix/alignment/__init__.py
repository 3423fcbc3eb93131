"""Prompt grammars, the search engines, the aligner and its training."""
