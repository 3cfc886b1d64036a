"""ShardManager: passages, shards, their indexes and their lifecycle."""
