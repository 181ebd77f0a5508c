"""What runs in the sandbox, on the toolchain's Python. The plugin never imports it."""
