"""From a file to an encoded dataset: reading, column roles, held-out rows and the examples."""
