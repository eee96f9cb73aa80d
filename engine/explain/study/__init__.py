"""Building by hand, and comparing algorithms."""
