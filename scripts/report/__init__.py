"""Turns recorded results, and nothing else, into charts and text."""
