"""Phone sets, prompts and their pronunciations."""
