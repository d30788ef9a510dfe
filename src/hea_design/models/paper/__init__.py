"""The networks of Metals 11, 1559 (2021), and the shipped model made of them."""
