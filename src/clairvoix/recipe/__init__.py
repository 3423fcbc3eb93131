"""The stages of a recipe, over a work folder. The scripts in `steps/` launch them."""
