"""The English model and the recipe that builds it."""
