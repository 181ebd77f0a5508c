"""Runs commands under limits, on pinned toolchains."""
