"""Other ways to get a fold done: from a store, in another process, or on a cluster."""
