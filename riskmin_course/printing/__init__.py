"""Put pages on paper."""
