"""Urner 2013, chapter 5: domain adaptation."""
