"""Step 3: play the games that the store lacks, and judge them."""
