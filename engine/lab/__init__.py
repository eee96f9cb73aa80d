"""Between Chalktree and scikit-learn: its fitted trees read as ours, and a lesson rebuilt in it."""
