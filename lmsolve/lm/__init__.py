"""Language models: counting, smoothing, letters, words, and their files."""
