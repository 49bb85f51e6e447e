"""Step 1: read a sweep, and work out who plays which secrets.

settings   what each table of the file may hold
sweep      the file, read and multiplied out into players
corpora    what may be given as training data
chat       the defaults of a language model's player
splits     which texts are played, and which are learnt from
makers     how a worker will make its own guesser, prior and games
names      the names and labels of settings
"""
