"""Agent clients: their payloads as our events, and our answers in their form."""
