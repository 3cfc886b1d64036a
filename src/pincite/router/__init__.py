"""QueryRouter: constraints, addresses and ranking."""
