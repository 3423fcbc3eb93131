"""Pronunciation structure: the contrasts between a speaker's sounds, whatever the voice."""
