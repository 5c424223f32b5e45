"""From a claim and the evidence to a verdict. Whatever leaves room for doubt is unverified."""
