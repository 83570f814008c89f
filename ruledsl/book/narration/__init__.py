"""Tells a worked example as a player would: the scene, each action, and why it went as it did."""
