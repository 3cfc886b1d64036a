"""Reads whole documents unasked, and reports what is wrong in them."""
