"""Balcan 2010: sample complexity from the growth function."""
