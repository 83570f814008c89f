"""The book as PDF, set by Typst. The `.typ` files hold the design, and get the text only as data."""
