"""The Ensembles page."""
