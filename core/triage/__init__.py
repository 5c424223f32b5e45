"""The four buckets, and what each one writes."""
