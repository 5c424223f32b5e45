"""Triggers at work: arming, verifying and backtesting them, and installing the hook."""
