"""Weights of evidence, and the points that are made of them."""
