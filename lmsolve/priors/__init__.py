"""Priors: whatever gives a belief for a board. Read `weighted.py` first."""
