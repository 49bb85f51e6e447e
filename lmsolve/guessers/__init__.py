"""Players: each sees a board and calls a letter."""
