"""The class audits the reference tests: every valid test meets all code that passes those."""
