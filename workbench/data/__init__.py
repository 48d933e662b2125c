"""Reading and writing tables; types, roles and preparation."""
