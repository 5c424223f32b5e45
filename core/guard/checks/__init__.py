"""The operator's own scripts as triggers, and the consent that they and synced blocks need here."""
