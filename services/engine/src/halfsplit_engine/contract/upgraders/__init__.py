"""What older definitions, steps and results mean today: a module for each kind of instrument.

An upgrader works on plain JSON and spells out the older values, so that it never changes again.
"""
