"""The print-and-play kit. `contents` works out its components as plain data, and `printing` lays them out on paper."""
