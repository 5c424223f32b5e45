"""Arming a catalog: the queue of classes that lack a trigger or a recorded measure, and the answers to it."""
