"""Sphinx's settings. ``make docs`` builds the manual into build/docs, and fails on any warning."""

import microchoice

project = "microchoice"
release = microchoice.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 3
default_role = "py:obj"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_use_ivar = True

html_theme = "furo"
html_show_copyright = False
