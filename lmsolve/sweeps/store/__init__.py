"""Step 2: keep games and models under keys of all that they depend on."""
