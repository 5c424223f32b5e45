"""What is broken or against the rules, and how to mend it."""
