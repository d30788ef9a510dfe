"""From a goal to recipes: what is asked, how it is scored, and the commands that answer."""
