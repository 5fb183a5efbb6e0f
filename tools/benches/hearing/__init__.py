"""How well the bridge hears recordings: commands, and answers to its questions."""
