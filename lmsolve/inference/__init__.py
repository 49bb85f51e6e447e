"""What a model believes once a board has ruled some phrases out."""
