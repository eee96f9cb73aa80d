"""Blocks and trees as text, Markdown, HTML, LaTeX and pictures, in a language and a notation."""
