"""Running the product, making its inputs, and checking what it leaves."""
