"""The stages of a recipe: they read a work folder, call the library and write back."""
