"""The page to read aloud into, and its JSON endpoint."""
