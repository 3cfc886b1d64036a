"""Text from pictures: scans, photos and the parts of a PDF that have no usable text."""
