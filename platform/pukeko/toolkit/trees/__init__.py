"""The tree model that all tree plugins share, and the steps that grow and apply it."""
