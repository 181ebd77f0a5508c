"""What every feature's pages stand on: routing, access, security, layout and forms."""
