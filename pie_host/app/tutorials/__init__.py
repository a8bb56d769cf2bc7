"""Tutorials. One YAML file drives the tour in the panel, `pie tutorial --check` and a test."""
