"""What an operator watches and switches: health, metrics and maintenance."""
