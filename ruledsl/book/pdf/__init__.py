"""Writes the book as PDF with Typst. The `.typ` files hold the design, and receive the text only as data."""
