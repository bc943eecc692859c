"""The built-in claims: a folder per chapter, a module per result or close family."""
