"""Each rule's number and sentences."""
