"""What we add to the paper, one idea a file.

Each extension is a subclass of the paper's `Model` that overrides some of its steps.
`keywords.EXTENSIONS` says which keyword switches on which.
"""
