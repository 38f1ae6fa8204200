"""Each kind of classifier is one folder: its options, learner, stored fields, description and recount."""
