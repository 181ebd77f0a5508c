"""The class audits the reference tests. It changes no score."""
