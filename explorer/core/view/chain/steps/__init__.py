"""What each operation does to sizes and strides. Parameters have the library's names, since users write them."""
