"""The built-in kinds of sign-in method. They use the same hook as any other."""
