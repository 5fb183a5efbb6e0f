"""The delay from the last word to the call and the reply, beside Assist."""
