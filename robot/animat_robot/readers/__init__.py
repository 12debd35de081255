"""Tag readers. `reader.Reader` is the interface, and KINDS lists those that have it."""

#: Each kind, and how it connects: "serial", "keys" or "i2c". Its module and its class bear its
#: name. `auto` tries them in this order, and stops at the first that answers or cannot be asked.
KINDS = (
    ("pn532", "serial"),
    ("keyboard", "keys"),
    ("rdm6300", "serial"),
    ("codatex", "i2c"),
)
