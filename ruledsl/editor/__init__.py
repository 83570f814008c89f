"""The formatter, and the language server. Like the compiler, they read no file themselves."""
