"""A tender or a contract, item by item."""
