"""Root-cause classes: their Markdown, their triggers, and matching lessons to them."""
