"""People's decisions on what a result says."""
