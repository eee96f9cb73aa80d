"""The algorithms. Read `criteria`, then `grow`, then `classify`."""
