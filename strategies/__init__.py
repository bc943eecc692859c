"""Distributions that know their own truth."""
