"""Clause alignment, review grids and reports."""
