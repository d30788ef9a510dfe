"""Goals, design spaces, and the search and tuning that join them."""
