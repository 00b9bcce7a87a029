"""How ops-math's Split for Ascend 910B finds each element and copies it out."""
