"""Theorems as executable specifications."""
