"""Urner 2013, chapter 3: Probabilistic Lipschitzness."""
