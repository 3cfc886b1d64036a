"""The PDF reader. Only child processes import these modules."""
