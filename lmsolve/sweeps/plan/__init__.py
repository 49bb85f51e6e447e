"""Step 1: read a sweep, and work out who plays which secrets."""
