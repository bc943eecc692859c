"""Urner 2013, chapter 2: the standard framework."""
