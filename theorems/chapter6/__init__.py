"""Urner 2013, chapter 6: active learning."""
