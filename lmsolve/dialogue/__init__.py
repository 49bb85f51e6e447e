"""Hangman in words, for a player that reads and writes: the prompt, the reply, the transcript."""
