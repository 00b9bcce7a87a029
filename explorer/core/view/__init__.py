"""How the compiler reads one sizes/strides view."""
