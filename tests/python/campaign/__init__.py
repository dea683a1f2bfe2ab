"""Plants faults in twins of models, and scores what `compare` says of them."""
