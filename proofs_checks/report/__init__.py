"""The pytest plug-in that turns the outcomes of checks into a report on claims."""
