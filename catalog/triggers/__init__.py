"""Triggers: their keys, and the one evaluator that the hook, the editor and the backtest share."""
