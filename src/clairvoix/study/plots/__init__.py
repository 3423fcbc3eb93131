"""The thesis's figures. Each function gives None if there is nothing to draw."""
