"""All that the explorer does, without any screen."""
