"""Mocks, for injected faults and for what cannot run on one machine."""
