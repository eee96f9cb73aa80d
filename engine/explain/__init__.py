"""Decisions as blocks of arithmetic, with no prose, markup or rounding."""
