"""Reads Word, PowerPoint, Excel, HTML, Markdown and text files as Markdown and pictures."""
