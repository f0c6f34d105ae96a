"""Results as documents, which render as terminal text or JSON."""
