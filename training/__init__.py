"""The scripts and labels that make the shipped weights. See README.md."""
