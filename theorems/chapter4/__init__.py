"""Urner 2013, chapter 4: proper semi-supervised learning."""
