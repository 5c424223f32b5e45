"""Every action, declared once. Keys, footer, help, palette and the key reference all come from here."""
