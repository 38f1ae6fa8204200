"""Sphinx's settings. ``make docs`` builds the manual into build/docs, and fails on any warning."""

import microchoice

project = "microchoice"
release = microchoice.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_heading_anchors = 3
default_role = "py:obj"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_google_docstring = False
# Types such as "array of shape (rows,)" are prose, and are not to be linked.
napoleon_use_param = napoleon_use_rtype = False
napoleon_custom_sections = [("Attributes", "params_style")]

html_theme = "furo"
html_show_copyright = False


def without_type(app, what, name, obj, options, lines):
    """napoleon takes all before the first colon in a property's docstring for its type, so give it an empty one."""
    if what in ("property", "attribute") and lines:
        lines[0] = f": {lines[0]}"


def setup(app):
    app.connect("autodoc-process-docstring", without_type, priority=0)
