"""Chalktree's library. Start with `api`; the algorithms are in `learn`."""
