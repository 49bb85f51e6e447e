"""Step 2: keep games and models, and use them again while all that they depend on stands.

keys       digests of what is known before a game: settings, secrets, models and our own code
sources    what shows only as it is played: the user's modules and data files
pickling   the user's objects as bytes
database   games and facts, under their keys and with their sources
models     each model, trained only when a game needs it
"""
