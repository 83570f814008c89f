"""The intermediate form between the model and Python: its nodes, lowering into it, and passes over it."""
