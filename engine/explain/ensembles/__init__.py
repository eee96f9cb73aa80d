"""An ensemble as steps, round by round."""
