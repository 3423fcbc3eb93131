"""Audio, tables, manifests, ratings and safe writes."""
