"""Starts the processes of a server or a worker host, and keeps them running."""

from .hosts import check_real_data, serve, work

__all__ = ["check_real_data", "serve", "work"]
