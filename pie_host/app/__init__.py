"""Wiring, the task lifecycle and the public API."""
