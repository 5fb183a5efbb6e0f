"""Whether every promised ending happens once, whatever breaks meanwhile."""
