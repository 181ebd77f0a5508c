"""Publishing and configuring an assignment from a script, in requests that are safe to repeat."""
