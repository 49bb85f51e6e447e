"""Word-search grids: reading, searching, generating and drawing them."""
