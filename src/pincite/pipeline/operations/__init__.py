"""One function for each operation. The library, the workers and the other front doors call it and add nothing."""
