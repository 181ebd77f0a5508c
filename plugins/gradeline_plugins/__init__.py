"""The built-in plugins. Each subfolder also zips into an upload."""
