"""The editor: drafts of assignments, trials of them, saved chains, and comparing versions."""
