"""Real servers and real clients, which the tests start on loopback."""
