"""From a file to a table.

`content` gets the bytes, and `formats` hands them to the reader of their format, which returns a `sheet` of
untyped columns. `selection` gives each column its role, and `features` and `labels` give the cells their values.
`read` and `predictions` run these steps for the commands.
"""
