"""Where lessons come from: reports, imports, journals and the audit of claims."""
