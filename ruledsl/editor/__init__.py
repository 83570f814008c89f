"""The formatter, and the language server. Like the compiler, they are handed their files."""
