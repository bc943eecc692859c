"""A run as one self-contained HTML page, or as a short summary in Markdown."""

from .markdown import render_markdown
from .page import render_html

__all__ = ["render_html", "render_markdown"]
