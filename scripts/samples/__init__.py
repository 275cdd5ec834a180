"""The samples and built-in templates, made through the public API."""
