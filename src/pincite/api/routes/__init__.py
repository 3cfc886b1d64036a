"""Every module here offers a `router`, which the app includes. Paths under /v1 are behind the key check."""
