"""The requests, each as a generator that plans a movement and plays it."""
