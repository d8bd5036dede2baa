"""Compares the walking model with measured crowds. docs/validation.md describes every check."""
