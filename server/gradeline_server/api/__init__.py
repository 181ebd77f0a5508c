"""What every feature's API routes stand on, and their OpenAPI description."""
