"""The small cross-encoder that reads passages: a public model, with the changes that `training/` made to it."""
