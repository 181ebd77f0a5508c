"""Bundles with which staff grade a result again on another machine."""
