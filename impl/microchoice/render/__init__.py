"""Plain values as text, pictures and files."""
