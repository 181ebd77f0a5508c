"""The editor in which students write their code, and its drafts."""
