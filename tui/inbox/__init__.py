"""The Inbox page and the dialogs of its buckets."""
