"""Priors: whatever gives a belief about a board."""
