"""The Ledger: what agents claimed, beside what their tools returned."""
